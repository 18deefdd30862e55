"""Reading a file in a worker process. Keep the imports light: every worker pays for them."""

from codeloupe.errors import LimitError, UnreadableError
from codeloupe.ingestion.tasks import Task
from codeloupe.reading.model import Reading, ReadOptions
from codeloupe.reading.reader import read, read_plain
from codeloupe.storage.content import Content, tokenise

Outcome = Content | str
"""The content, or the reason why there is none."""


def parse_batch(options: ReadOptions, tasks: list[Task]) -> list[Outcome]:
    return [_parse(task, options) for task in tasks]


def without_parser(task: Task, failure: str) -> Outcome:
    if task.is_document:
        return f"its reader {failure}; save a fresh copy of the file, or split it, and ingest that"
    try:
        parts = read_plain(task.data).parts
    except UnreadableError as error:
        return str(error)
    return tokenise(Reading(parts, (f"indexed as plain text, because its parser {failure}",)))


def _parse(task: Task, options: ReadOptions) -> Outcome:
    try:
        reading = read(task.path, task.data, options, task.type)
        if task.type.name != "pdf":
            return tokenise(reading)
        from codeloupe.reading.documents.pdf import unlocked

        return tokenise(reading, unlocked(task.data, options.passwords))
    except UnreadableError as error:
        return str(error)
    except LimitError as error:
        return without_parser(task, str(error))
    except Exception as error:  # one bad file never stops the rest
        return without_parser(task, f"failed ({type(error).__name__})")

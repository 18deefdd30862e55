"""Results and errors in a terminal."""

import io
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn
from rich.progress import Progress as Bar

from codeloupe.answering.answer import Answer
from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.report import IngestReport, OnProgress
from codeloupe.search.hits import Hit
from codeloupe.settings import default_home, load_settings

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a source must not drive the terminal
_LINES_OF_A_HIT = 4
_SKIPPED_LISTED = 30


def say(text: str, aside: bool = False) -> None:
    print(_CONTROL.sub("", text), file=sys.stderr if aside else sys.stdout)


@contextmanager
def command() -> Iterator[None]:
    """Run a command so that an expected failure is one line on stderr and exit code 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        yield
    except CodeloupeError as error:
        say(f"Error: {error}", aside=True)
        sys.exit(1)


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    console = Console(stderr=True)
    columns = (*Bar.get_default_columns()[:2], MofNCompleteColumn())
    with Bar(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda now: bar.update(
            task, description=now.stage, completed=now.done, total=now.total
        )


def print_report(report: IngestReport) -> None:
    say(f"{report.source}: {report.summary}")
    for skipped in report.skipped[:_SKIPPED_LISTED]:
        say(f"  skipped {skipped.path}: {skipped.reason}")
    if (more := len(report.skipped) - _SKIPPED_LISTED) > 0:
        say(f"  and {more:,} more, which the Sources page lists")
    for notice in report.notices:
        say(notice, aside=True)


def print_hits(hits: Sequence[Hit]) -> None:
    for hit in hits:
        say(f"{hit.label}  ({hit.source}, score {hit.score:.2f})")
        for line in hit.text.split("\n")[:_LINES_OF_A_HIT]:
            say(f"    {line[:160]}")
    if not hits:
        say("Nothing matches. Try other words, or ingest a source first.", aside=True)


def print_answer(answer: Answer) -> None:
    say(answer.text)
    for notice in answer.notices:
        say(notice, aside=True)
    for provider in load_settings(default_home()).unused_keys:
        say(f"A {provider} key was found. To use it, set CODELOUPE_PROVIDER={provider}", aside=True)


def scope_of(names: Sequence[str] | None) -> str | Sequence[str]:
    """One `--source` may also be all, sample or upload."""
    return "all" if not names else names[0] if len(names) == 1 else names

"""A matrix as Markdown."""

from collections.abc import Sequence

from codeloupe.requirements.reviews.exports.table import MAIN_COLUMNS, notes
from codeloupe.requirements.reviews.model import Entry, Matrix
from codeloupe.text.markdown import escape, table


def as_markdown(matrix: Matrix, entries: Sequence[Entry]) -> str:
    rows = [[_escaped(column.value(entry)) for column in MAIN_COLUMNS] for entry in entries]
    counts = matrix.only(entries).label_counts
    blocks = [
        f"# {_escaped(matrix.document)} traced against {_escaped(matrix.source)}",
        *map(_escaped, notes(matrix, entries)),
        table(["Status", "Requirements"], [[label, str(n)] for label, n in counts.items()]),
        table([column.title for column in MAIN_COLUMNS], rows),
    ]
    return "\n\n".join(blocks) + "\n"


def _escaped(text: str) -> str:
    return "<br>".join(escape(text).splitlines())

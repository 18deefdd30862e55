"""The rows of a sheet as lines, each data row with its headers. Line N is row N."""

from collections.abc import Sequence

from codeloupe.reading.documents.passages import Entry
from codeloupe.reading.documents.rows import labelled
from codeloupe.reading.documents.sheets.tables import Row, headers_of


def sheet_entries(rows: Sequence[Row], name: str = "") -> list[Entry]:
    last = max((number for number, row in enumerate(rows, 1) if row.filled), default=0)
    return [
        Entry(labelled(() if _is_note(row) else header, row.values), name)
        for row, header in zip(rows[:last], headers_of(rows[:last]), strict=True)
    ]


def _is_note(row: Row) -> bool:
    return row.filled == 1 and bool(row.values[0]) and not row.emptied

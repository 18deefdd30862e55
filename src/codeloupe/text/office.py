"""Keeps text as text in spreadsheets and Word files."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def looks_like_a_formula(text: str) -> bool:
    """Whether a spreadsheet would evaluate a cell with this text."""
    return _FORMULA.match(text) is not None


def csv_bytes(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8. No text becomes a formula."""
    output = io.StringIO()
    csv.writer(output).writerows(
        [f"'{cell}" if isinstance(cell, str) and needs_guard(cell) else cell for cell in row]
        for row in rows
    )
    return output.getvalue().encode("utf-8-sig", errors="replace")


def needs_guard(cell: str) -> bool:
    return looks_like_a_formula(cell.lstrip("'"))


def xml_text(text: str) -> str:
    """The text with a space for each character that XML, and so an Office file, cannot hold."""
    return _NOT_IN_XML.sub(" ", text)

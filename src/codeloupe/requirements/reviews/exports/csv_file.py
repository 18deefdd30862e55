"""A matrix as CSV."""

import csv
import io
from collections.abc import Sequence

from codeloupe.requirements.reviews.exports.table import COLUMNS
from codeloupe.requirements.reviews.model import Entry
from codeloupe.text.office import looks_like_a_formula


def as_csv(entries: Sequence[Entry]) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow(column.title for column in COLUMNS)
    for entry in entries:
        cells = (column.value(entry) for column in COLUMNS)
        writer.writerow(f"'{cell}" if looks_like_a_formula(cell) else cell for cell in cells)
    return output.getvalue().encode("utf-8-sig", errors="replace")

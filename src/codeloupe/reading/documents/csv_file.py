"""CSV and TSV files."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.common.normalization import one_line
from codeloupe.reading.documents.common.passages import part_of
from codeloupe.reading.documents.common.sheet_tables import Row, sheet_entries
from codeloupe.reading.model import Reading, ReadOptions
from codeloupe.reading.text import decode

_DELIMITERS = "\t;,|"
"""In order of preference: commas are the likeliest to be part of the text."""
_DECLARATION = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n', re.IGNORECASE)
_SAMPLE_ROWS = 200
_MAX_FIELD_LENGTH = 2**31 - 1


def read_csv(data: bytes, options: ReadOptions) -> Reading:
    """Rows are numbered as a spreadsheet shows them: a quoted line break starts no new row."""
    records, unclosed = split_records(decode(data) if data else "")
    problems = []
    if unclosed:
        problems.append(
            f"row {unclosed} opens a quotation mark that is never closed, so from there on "
            "each line was read as a row. Close it and add the file again."
        )
    entries = sheet_entries([Row([one_line(field) for field in record]) for record in records])
    if not entries:
        raise UnreadableError("The file has no rows. Check that it is the right file.")
    return Reading((part_of(entries),), tuple(problems))


def split_records(text: str) -> tuple[list[list[str]], int]:
    """The rows, and the number of the one that never closes a quotation mark, or 0."""
    csv.field_size_limit(_MAX_FIELD_LENGTH)
    if declared := _DECLARATION.match(text):
        text = text[declared.end() :]
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda d: _regularity(text, d))
    records = list(_records(text, delimiter))
    if not _ends_inside_quotes(text, delimiter, len(records)):
        return records, 0
    complete = csv.reader(source := StringIO(text), delimiter=delimiter, skipinitialspace=True)
    kept = list(islice(complete, len(records) - 1))
    return [*kept, *(next(_records(line, delimiter), []) for line in source)], len(records)


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _regularity(text: str, delimiter: str) -> tuple[int, bool]:
    """How many rows split into the same number of fields. `csv.Sniffer` trips over title rows."""
    records = list(islice(_records(text, delimiter), _SAMPLE_ROWS))
    widths = Counter(len(record) for record in records if len(record) > 1)
    rows = max(widths.values(), default=0)
    unsplit = sum(len(record) == 1 for record in records)
    # A list of sentences has commas too, but not in most rows and never in its header.
    is_table = rows > unsplit or (rows > 1 and len(records[0]) > 1) or delimiter != ","
    return (rows, len(widths) == 1) if is_table else (0, False)


def _ends_inside_quotes(text: str, delimiter: str, count: int) -> bool:
    """An open quotation swallows whatever follows, so one more line adds no record."""
    return '"' in text and sum(1 for _ in _records(f"{text}\nend", delimiter)) == count

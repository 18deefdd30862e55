"""Golden sets as JSON Lines and CSV files."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path, PurePath

from codeloupe.errors import CodeloupeError, LimitError, UnreadableError
from codeloupe.evaluation.columns import COLUMNS, columns_of
from codeloupe.evaluation.model import GoldenSet, Question
from codeloupe.reading.documents.csv_file import split_records
from codeloupe.reading.text import decode
from codeloupe.settings import Settings
from codeloupe.text.office import csv_bytes, needs_guard
from codeloupe.text.wording import some_of, valid_text

SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt")
UNANSWERABLE = "none"

_FENCED = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_HEADINGS_NAMED = 20

Cells = Mapping[str, object]
_Row = tuple[str, list[tuple[str, object]]]
"""Where it is in the file, and each heading with its cell."""


def read_file(path: Path, settings: Settings) -> GoldenSet:
    try:
        with path.open("rb") as file:
            data = file.read(int(settings.max_text_mb * 1e6) + 1)
    except OSError as error:
        raise UnreadableError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    return read_bytes(path.name, data, settings)


def read_bytes(name: str, data: bytes, settings: Settings) -> GoldenSet:
    if len(data) > settings.max_text_mb * 1e6:
        raise LimitError(
            f"{name} is over the limit of {settings.max_text_mb:g} MB (CODELOUPE_MAX_TEXT_MB). "
            "Split it into smaller sets."
        )
    try:
        text = decode(data) if data.strip() else ""
    except UnreadableError:
        raise UnreadableError(f"{name} is not text. Save it as CSV or JSON Lines.") from None
    if fenced := _FENCED.fullmatch(text):  # as a chat assistant gives it
        text = fenced[1]
    is_json = "json" in PurePath(name).suffix.lower() or text.lstrip().startswith("{")
    try:
        rows = list(_objects(text) if is_json else _rows(text))
        questions = questions_of((where, _by_column(cells, where)) for where, cells in rows)
    except CodeloupeError as error:
        raise UnreadableError(f"{name}: {error}") from None
    if not questions:
        raise UnreadableError(f"{name} has no questions. Check that it is the right file.")
    return GoldenSet(valid_text(name), questions, _unread(name, rows))


def questions_of(rows: Iterable[tuple[str, Cells]]) -> tuple[Question, ...]:
    """Each row comes with where it is. Rows that repeat a question add to its places."""
    found: dict[str, Question] = {}
    for where, cells in rows:
        try:
            if question := _question(cells):
                earlier = found.get(question.key)
                found[question.key] = _joined(earlier, question) if earlier else question
        except ValueError as problem:
            raise CodeloupeError(f"{where} {problem}.") from None
    return tuple(found.values())


def cells_of(question: Question) -> dict[str, str]:
    expected = UNANSWERABLE if question.unanswerable else "; ".join(question.expected)
    ignore = "; ".join(question.ignore)
    cells = (question.text, expected, question.reference, ignore, question.origin)
    return dict(zip(COLUMNS, cells, strict=True))


def as_json_lines(questions: Iterable[Question]) -> bytes:
    lines = []
    for question in questions:
        cells = {**cells_of(question), "expected": question.expected, "ignore": question.ignore}
        kept = {c: v for c, v in cells.items() if v or (c == "expected" and question.unanswerable)}
        lines.append(json.dumps(kept, ensure_ascii=False) + "\n")
    return "".join(lines).encode()


def as_csv(questions: Iterable[Question]) -> bytes:
    return csv_bytes([COLUMNS, *([*cells_of(question).values()] for question in questions)])


def _unread(name: str, rows: Iterable[_Row]) -> tuple[str, ...]:
    headings: dict[str, None] = {}
    for _, cells in rows:
        columns = columns_of(heading for heading, _ in cells)
        for number, (heading, value) in enumerate(cells, 1):
            if heading not in columns and not _is_empty(value):
                headings[f"“{heading.strip()}”" if heading.strip() else f"column {number}"] = None
    if not headings:
        return ()
    notice = (
        f"Not read from {name}: {some_of(list(headings), _HEADINGS_NAMED)}. To use a column, name "
        "it “question”, “expected”, “reference”, “ignore” or “origin”."
    )
    return (valid_text(notice),)


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _rows(text: str) -> Iterator[_Row]:
    records, unclosed = split_records(text)
    if unclosed:
        raise CodeloupeError(f"row {unclosed} opens a quotation mark that is never closed.")
    named = [list(columns_of(record).values()) for record in records]
    headers = [n for n, columns in enumerate(named) if "question" in columns]
    if not records:
        return
    if not headers:
        raise CodeloupeError("no column is named “question”. Add a header row that names it.")
    # A title above the table may be the single word "Questions".
    first = max(headers, key=lambda n: len(named[n]))
    header = records[first]
    for number, record in enumerate(records[first + 1 :], first + 2):
        if any(cell.strip() for cell in record[len(header) :]):
            raise CodeloupeError(
                f"row {number} has more cells than the header. Put quotation marks around text "
                "that holds the separator."
            )
        if record != header:
            cells = (c.removeprefix("'") if needs_guard(c) else c for c in record)
            yield f"row {number}", list(zip_longest(header, cells, fillvalue=""))


def _objects(text: str) -> Iterator[_Row]:
    """Objects may also be indented over several lines, or gathered in an array."""
    decoder, end, line = json.JSONDecoder(), 0, 1
    while (gap := _BETWEEN_VALUES.match(text, end)) and (start := gap.end()) < len(text):
        line += text.count("\n", end, start)
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            why = f" ({error.msg.lower()})" if isinstance(error, json.JSONDecodeError) else ""
            raise CodeloupeError(f"line {line} is not valid JSON{why}. Correct it.") from None
        for number, item in enumerate(value if isinstance(value, list) else [value], 1):
            where = f"item {number}" if isinstance(value, list) else f"line {line}"
            cells = list(item.items()) if isinstance(item, dict) else []
            if "question" not in _by_column(cells, where):
                raise CodeloupeError(f"{where} is not an object with a “question”. Correct it.")
            yield where, cells
        line += text.count("\n", start, end)


def _by_column(cells: Sequence[tuple[str, object]], where: str) -> Cells:
    columns = columns_of(heading for heading, _ in cells)
    found: dict[str, object] = {}
    for heading, value in cells:
        if (column := columns.get(heading)) is None or _is_empty(value):
            continue
        if column == "expected" and column in found:
            found[column] = [*_parts(found[column]), *_parts(value)]
        elif found.setdefault(column, value) != value:
            raise CodeloupeError(f"{where} gives “{column}” twice. Remove or rename “{heading}”.")
    return found


def _question(cells: Cells) -> Question | None:
    expected = _items(cells.get("expected"))
    says_none = [place.casefold() for place in expected] == [UNANSWERABLE]
    question = Question(
        text=_text(cells.get("question")),
        expected=() if says_none else expected,
        unanswerable=says_none or cells.get("expected") == [],
        reference=_text(cells.get("reference")),
        ignore=_items(cells.get("ignore")),
        origin=_text(cells.get("origin")),
    )
    if not question.text and (expected or question.reference):
        raise ValueError("has no question. Write one, or delete it")
    return question if question.text else None


def _joined(earlier: Question, later: Question) -> Question:
    references = {earlier.reference, later.reference} - {""}
    if earlier.unanswerable != later.unanswerable or len(references) > 1:
        raise ValueError("repeats an earlier question with another answer. Keep one of them")
    return replace(
        earlier,
        expected=tuple(dict.fromkeys(earlier.expected + later.expected)),
        ignore=tuple(dict.fromkeys(earlier.ignore + later.ignore)),
        reference="".join(references),
    )


def _text(value: object) -> str:
    if isinstance(value, list | dict):
        raise ValueError("has a list or an object where text belongs. Correct it")
    text = "" if value is None else valid_text(str(value))
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ").strip()


def _number(value: object) -> str:
    text = _text(value).removesuffix(".0")
    if text and not text.isdecimal():
        raise ValueError(f"has “{text}” for a line or a page. Write a whole number")
    return text


def _parts(value: object) -> list[object]:
    if isinstance(value, str):
        return [*re.split(r"[;\n]", value)]
    return value if isinstance(value, list) else [value]


def _items(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_written, _parts(value)))))


def _written(place: object) -> str:
    """A place may also be an object, as the library and the API give it."""
    if not isinstance(place, dict):
        return _text(place)
    page, first, last = (_number(place.get(name)) for name in ("page", "start_line", "end_line"))
    if not (path := _text(place.get("path"))):
        raise ValueError("has a place with no “path”. Correct it")
    source = f"{name}: " if (name := _text(place.get("source"))) else ""
    position = f", p. {page}" if page else f":{first}-{last or first}" if first else ""
    return source + path + position

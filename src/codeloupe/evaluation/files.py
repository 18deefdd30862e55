"""Golden sets as JSON Lines and CSV files."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from codeloupe.errors import CodeloupeError, LimitError, UnreadableError
from codeloupe.evaluation.model import GoldenSet, Question
from codeloupe.reading.documents.sheets.delimited import split_records
from codeloupe.reading.text import decode
from codeloupe.requirements.tracing.exports import looks_like_a_formula
from codeloupe.settings import Settings
from codeloupe.wording import valid_text

SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt")
UNANSWERABLE = "none"
COLUMNS = ("question", "expected", "reference", "ignore", "origin")

_OTHER_NAMES = {
    "question": ("questions", "query", "userinput"),
    "expected": ("expectedplaces", "expectedplace", "expectedfiles", "places", "relevant"),
    "reference": ("referenceanswer", "expectedanswer", "groundtruth", "answer"),
}
_COLUMN_OF = {name: c for c in COLUMNS for name in (c, *_OTHER_NAMES.get(c, ()))}
_FENCED = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)
_BETWEEN_VALUES = re.compile(r"[\s,]*")

Cells = Mapping[str, object]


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
        questions = questions_of(_objects(text) if is_json else _rows(text))
    except CodeloupeError as error:
        raise UnreadableError(f"{name}: {error}") from None
    if not questions:
        raise UnreadableError(f"{name} has no questions. Check that it is the right file.")
    return GoldenSet(valid_text(name), questions)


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


def csv_bytes(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8. No text becomes a formula."""
    output = io.StringIO()
    csv.writer(output).writerows(
        [f"'{cell}" if isinstance(cell, str) and _needs_guard(cell) else cell for cell in row]
        for row in rows
    )
    return output.getvalue().encode("utf-8-sig", errors="replace")


def _needs_guard(cell: str) -> bool:
    return looks_like_a_formula(cell.lstrip("'"))


def _column(title: str) -> str | None:
    return _COLUMN_OF.get(re.sub(r"[\W_]", "", title.casefold()))


def _rows(text: str) -> Iterator[tuple[str, Cells]]:
    records, unclosed = split_records(text)
    if unclosed:
        raise CodeloupeError(f"row {unclosed} opens a quotation mark that is never closed.")
    headers = [n for n, record in enumerate(records) if "question" in map(_column, record)]
    if not records:
        return
    if not headers:
        raise CodeloupeError("no column is named “question”. Add a header row that names it.")
    # A title above the table may be the single word "Questions".
    first = max(headers, key=lambda n: sum(map(bool, map(_column, records[n]))))
    header = records[first]
    for number, record in enumerate(records[first + 1 :], first + 2):
        if any(cell.strip() for cell in record[len(header) :]):
            raise CodeloupeError(
                f"row {number} has more cells than the header. Put quotation marks around text "
                "that holds the separator."
            )
        if record != header:
            cells = (c.removeprefix("'") if _needs_guard(c) else c for c in record)
            yield f"row {number}", _by_column(zip(header, cells, strict=False), f"row {number}")


def _objects(text: str) -> Iterator[tuple[str, Cells]]:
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
            cells = _by_column(item.items(), where) if isinstance(item, dict) else {}
            if "question" not in cells:
                raise CodeloupeError(f"{where} is not an object with a “question”. Correct it.")
            yield where, cells
        line += text.count("\n", start, end)


def _by_column(cells: Iterable[tuple[str, object]], where: str) -> Cells:
    found: dict[str, object] = {}
    for title, value in cells:
        if (column := _column(title)) is None or value in (None, ""):
            continue
        if found.setdefault(column, value) != value:
            raise CodeloupeError(f"{where} gives “{column}” twice. Remove or rename “{title}”.")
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


def _items(value: object) -> tuple[str, ...]:
    parts = re.split(r"[;\n]", value) if isinstance(value, str) else value
    written = map(_written, parts if isinstance(parts, list) else [parts])
    return tuple(dict.fromkeys(filter(None, written)))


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

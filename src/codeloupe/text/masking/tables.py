"""Secrets in tables: under a column's header, or beside a row's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from codeloupe.text.masking.names import Kind, kind_of
from codeloupe.text.masking.values import (
    Span,
    Value,
    is_mixed_case_password,
    is_secret,
    looks_generated,
    looks_like_password,
)

_LINE = re.compile(r"[^\r\n]+")
_CELLS = {
    "|": re.compile(r"(?:^|(?<=\|))(?:\\.|[^|])*"),
    "\t": re.compile(r"(?:^|(?<=\t))[^\t]*"),
    ",": re.compile(
        r"""(?:^|(?<=,))(?:\s*+"[^"]{0,400}+"|\s*+'[^']{0,400}+'|[^,(]|\([^()]{0,200}+\))*"""
    ),
    ";": re.compile(r"(?:^|(?<=;))[^;]*"),
    "  ": re.compile(r"\S+(?: \S+)*"),
}
_DECORATION = " \t`\"'"
_HEADER = re.compile(r"[^\W\d][\w ./()-]{0,40}|#|")
_LABEL = re.compile(r"[^:]{1,40}: ")
_RULE = re.compile(r"[-=+|: ]+")
_INSERT = re.compile(r"\bINSERT\s+INTO\s[^(;]{1,100}+\(([^()]{1,2000}+)\)\s*+VALUES", re.IGNORECASE)
_TUPLE = re.compile(r"[\s,]{0,100}+\(((?:'[^']{0,400}+'|[^()']|\([^()]{0,200}+\)){1,2000}+)\)")
_HTML_ROW = re.compile(r"<tr\b(?:(?!</?tr\b).){0,4000}+", re.DOTALL | re.IGNORECASE)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]{0,200}+>(?:<(?!/)\w[^<>]{0,200}+>)?([^<]*+)", re.IGNORECASE)


def find(text: str) -> Iterator[Span]:
    for separator in _CELLS:
        rows = (
            _cells(line[0], line.start(), separator) if separator in line[0].strip() else []
            for line in _LINE.finditer(text)
            if not _RULE.fullmatch(line[0])
        )
        yield from _in_rows(rows, is_surely_table=separator in "|\t")
    html = (
        [_cell(cell[1], row.start() + cell.start(1)) for cell in _HTML_CELL.finditer(row[0])]
        for row in _HTML_ROW.finditer(text)
    )
    yield from _in_rows(html, is_surely_table=True)
    for insert in _INSERT.finditer(text):
        header, at = _cells(insert[1], 0, ","), insert.end()
        while row := _TUPLE.match(text, at):
            yield from _under(header, _cells(row[1], row.start(1), ","))
            at = row.end()


def _in_rows(rows: Iterable[Sequence[Value]], is_surely_table: bool) -> Iterator[Span]:
    """Commas and spaces also separate code, so they make a table only under a header."""
    header: Sequence[Value] = ()
    for row in rows:
        if len(row) != len(header):
            is_header = all(_HEADER.fullmatch(cell.text) for cell in row)
            header = row if is_header and not any(looks_generated(c.text) for c in row) else ()
        elif is_surely_table or (row and row[-1].text and header[-1].text):
            yield from _under(header, row, any_word=is_surely_table or _is_plain(header, row))
        if is_surely_table and row:
            yield from _beside(row)
            if not header and not row[0].text:  # the excerpt may have cut the header off
                yield from (cell.span for cell in row if _is_strong_password(cell.text))


def _under(header: Sequence[Value], row: Sequence[Value], any_word: bool = True) -> Iterator[Span]:
    for name, cell in zip(header, row, strict=False):
        if kind := kind_of(name.text.partition(" (")[0][:120]):
            if " / " in cell.text:  # a user and a password
                password = cell.text.rpartition(" / ")[2]
                cell = _cell(password, cell.span[1] - len(password))
            word = cell.text.partition(" ")[0]
            if looks_like_password(word) and is_secret(word, kind if any_word else Kind.KEY):
                yield cell.start, cell.start + len(word)
            elif any_word and word == cell.text and is_secret(word, kind, name.text):
                yield cell.span


def _beside(row: Sequence[Value]) -> Iterator[Span]:
    """`| Password | x |`, or `Setting: Password | Value: x` as the document readers write it."""
    cells = [_without_label(cell) for cell in row if cell.text]
    kind = Kind.NONE
    for cell in cells:
        is_pair = len(cells) == 2 and cell.text.islower() and cell.text.isalpha()
        is_password = cell.text.isalnum() and looks_like_password(cell.text)
        is_password = is_password or is_mixed_case_password(cell.text) or looks_generated(cell.text)
        if (is_pair or is_password) and is_secret(cell.text, kind):
            yield cell.span
        elif cell.text.count(" ") < 4 and _HEADER.fullmatch(cell.text):
            kind = max(kind, kind_of(cell.text))


def _is_plain(header: Sequence[Value], row: Sequence[Value]) -> bool:
    """Whether these are lines of a CSV file, which has no space after its separators."""
    is_tight = all(right.start - left.after <= 1 for left, right in pairwise(header))
    return is_tight and not any("(" in cell.text or "=" in cell.text[:-2] for cell in row)


def _is_strong_password(word: str) -> bool:
    is_code = re.search(r"[./(<\[]", word)
    return not is_code and is_mixed_case_password(word) and is_secret(word, Kind.KEY)


def _cells(line: str, start: int, separator: str) -> list[Value]:
    return [_cell(cell[0], start + cell.start()) for cell in _CELLS[separator].finditer(line)]


def _cell(raw: str, start: int) -> Value:
    text = raw.removesuffix('"}').strip(_DECORATION + "\n")
    if text.startswith("**") and text.endswith("**"):
        text = text[2:-2]
    return Value(text, start + raw.find(text), False, start + len(raw))


def _without_label(cell: Value) -> Value:
    label = _LABEL.match(cell.text)
    return _cell(cell.text[label.end() :], cell.start + label.end()) if label else cell

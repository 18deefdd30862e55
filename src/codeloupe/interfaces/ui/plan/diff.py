"""A unified diff, with its line numbers."""

import html
from collections.abc import Iterator
from typing import Literal, NamedTuple

import streamlit as st

from codeloupe.text.diffs import LineKind, parse_diff

_MOST_ROWS = 1500


class Row(NamedTuple):
    kind: LineKind | Literal["file", "hunk"]
    text: str = ""
    line: int | None = None


def show_diff(diff: str) -> None:
    rows = list(diff_rows(diff))
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS:] = [Row("file", "The rest is in the patch.")]
    st.html(f'<div class="listing plan-diff" tabindex="0">{"".join(map(_html, rows))}</div>')


def diff_rows(diff: str) -> Iterator[Row]:
    for file in parse_diff(diff):
        yield Row("file", file.new_path or f"{file.old_path} (deleted)")
        for hunk in file.hunks:
            yield Row("hunk")
            yield from (Row(line.kind, line.text, line.number) for line in hunk)


def _html(row: Row) -> str:
    text = html.escape(row.text)
    if row.line is None:
        return f'<div class="{row.kind}">{text}</div>'
    return f'<div class="line {row.kind}" data-line="{row.line}"><span>{text}</span></div>'

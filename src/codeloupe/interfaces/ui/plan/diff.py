"""A unified diff, with its line numbers."""

import html

import streamlit as st

from codeloupe.interfaces.ui.plan.diff_rows import Row, diff_rows

_MOST_ROWS = 1500


def show_diff(diff: str) -> None:
    rows = list(diff_rows(diff))
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS:] = [Row("file", "The rest is in the patch.")]
    st.html(f'<div class="listing plan-diff" tabindex="0">{"".join(map(_html, rows))}</div>')


def _html(row: Row) -> str:
    text = html.escape(row.text)
    if row.line is None:
        return f'<div class="{row.kind}">{text}</div>'
    return f'<div class="line {row.kind}" data-line="{row.line}"><span>{text}</span></div>'

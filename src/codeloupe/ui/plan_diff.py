"""A unified diff, with its line numbers."""

import html
import re

import streamlit as st

_DIFF_LINES = 1500
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_KINDS = {"+": "added", "-": "removed"}


def show_diff(diff: str) -> None:
    st.html(f'<div class="listing plan-diff" tabindex="0">{"".join(_rows(diff))}</div>')


def _rows(diff: str) -> list[str]:
    rows, old, new, left, name = [], 0, 0, 0, ""
    lines = diff.removesuffix("\n").split("\n")
    for line in lines[:_DIFF_LINES]:
        text = html.escape(line)
        if left:  # counted, since a removed line may itself begin with two dashes
            kind = _KINDS.get(line[:1], "same")
            number = old if kind == "removed" else new
            rows.append(f'<div class="line {kind}" data-line="{number}"><span>{text}</span></div>')
            old, new = old + (kind != "added"), new + (kind != "removed")
            left -= 2 if kind == "same" else 1
        elif hunk := _HUNK.match(line):
            old, new, left = int(hunk[1]), int(hunk[3]), int(hunk[2] or 1) + int(hunk[4] or 1)
            rows.append('<div class="hunk"></div>')
        elif line.startswith("--- "):
            name = text[len("--- a/") :]
        else:
            shown = f"{name} (deleted)" if line == "+++ /dev/null" else text[len("+++ b/") :]
            rows.append(f'<div class="file">{shown}</div>')
    if len(lines) > _DIFF_LINES:
        rows.append('<div class="file">The rest is in the patch.</div>')
    return rows

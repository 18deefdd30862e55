"""Labels for comments, page headers and footers, and hidden sheets and slides.

Such text can be searched, but no requirements are extracted from it.
"""

import re

PAGE_HEADER = "Page header: "
PAGE_FOOTER = "Page footer: "
HIDDEN_SHEET = " (hidden sheet)"
HIDDEN_SLIDE = " (hidden slide)"
"""Ends the heading of such a slide."""
PAGE_NUMBER = "\ufffc"
"""Stands for a field that shows the page's number, or the number of pages."""

_PAGE_NUMBERING = re.compile(
    rf"(?:\bpage\W*)?{PAGE_NUMBER}+(?:\W*page\b|\s*(?:\w{{1,3}}|/)\s*{PAGE_NUMBER}+)?",
    re.IGNORECASE,
)
_LABEL = re.compile(rf"Comment \d+(?: on [A-Z]+\d+)?: |{PAGE_HEADER}|{PAGE_FOOTER}")


def comment_line(number: int, text: str, cell: str = "") -> str:
    return f"Comment {number}{f' on {cell}' if cell else ''}: {text}"


def margin_text(line: str) -> str:
    """A line of a page header or footer without its page number, or "" if that is all it holds."""
    if PAGE_NUMBER in line:
        line = " ".join(_PAGE_NUMBERING.sub(" ", line).split()).strip(" |-–—")
    return line if any(map(str.isalnum, line)) else ""


def is_aside(line: str, heading: str) -> bool:
    return heading.endswith((HIDDEN_SHEET, HIDDEN_SLIDE)) or _LABEL.match(line) is not None


def hidden_problem(noun: str, names: list[str]) -> tuple[str, ...]:
    problem = f"hidden {noun} can be searched, but give no requirements: {', '.join(names)}."
    return (problem,) if names else ()

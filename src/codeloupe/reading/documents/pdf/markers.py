"""The bullets and numbers that open list items, clauses and sections."""

import re

_BULLET = r"[•●○◦▪▫■□‣⁃∙·◆◇❖➢➤►▶✓✔☐☑☒・]"
_ORDINAL = r"(?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
_NUMBER = rf"\(?{_ORDINAL}\)|{_ORDINAL}\.|(?:[A-Z]|\d{{1,3}})(?:\.\d{{1,3}})+\.?|\[\d{{1,3}}\]"
_MARKER = re.compile(rf"{_BULLET}|[-–*o§]|{_NUMBER}|\^\d+")
_IDENTIFIER = re.compile(r"\[?[A-Z]{1,8}(?:[-_][A-Z]{1,8})*[-_]?\d[\d.]*[\]:]?")
_SECTION_NUMBER = re.compile(r"((?:[A-Z]|\d{1,2})(?:\.\d{1,2})+|\d{1,2})\.?\s+(?=[^\W\d])")


def is_marker(text: str) -> bool:
    return _MARKER.fullmatch(text) is not None


def starts_with_bullet(text: str) -> bool:
    return re.match(_BULLET, text) is not None


def starts_item(text: str) -> bool:
    """Whether a line opens with a marker, or with an identifier such as `REQ-12`."""
    first, _, rest = text.partition(" ")
    return bool(rest) and (is_marker(first) or _IDENTIFIER.fullmatch(first) is not None)


def section_number(text: str) -> tuple[str, ...]:
    """`("2", "1")` for "2.1 Scope", and for "2.1.0 Scope"."""
    found = _SECTION_NUMBER.match(text)
    return tuple(found[1].removesuffix(".0").split(".")) if found else ()

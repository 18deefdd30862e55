"""The bullets and numbers that open list items, clauses and sections."""

import re
from itertools import pairwise

# Dots, then arrows, shapes and dingbats.
_BULLET = r"[•‣⁃∙·・⧫\u2190-\u21ff\u25a0-\u27bf\u2b00-\u2bff\U0001f780-\U0001f8ff]"
_ORDINAL = r"(?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
_NUMBER = rf"\(?{_ORDINAL}\)|{_ORDINAL}\.|(?:[A-Z]|\d{{1,3}})(?:\.\d{{1,3}})+\.?|\[\d{{1,3}}\]"
_MARKER = re.compile(rf"{_BULLET}|[-–—*o§]|{_NUMBER}|\^\d+")
_IDENTIFIER = re.compile(r"\[?[A-Z]{1,8}(?:[-_][A-Z]{1,8})*[-_]?\d[\d.]*[\]:]?")
_LABEL = re.compile(r"(?:[^\W\d]+\.? |§ ?)?[\w.()\[\]-]*\d[\w.()\[\]:-]*")
_OPENING = re.compile(
    rf"(?P<before>[-–—*o](?= )|[(\[]?(?:[A-Z]+-|(?:\d+\.)+(?=\d))?)"
    rf"(?P<ordinal>{_ORDINAL}(?=[.)\]])|\d{{1,3}}(?=:? [A-Z]))?(?P<after>[.)\]:]?) "
)
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_SECTION_NUMBER = re.compile(r"((?:[A-Z]|\d{1,2})(?:\.\d{1,2})+|\d{1,2})\.?\s+(?=[^\W\d])")


def is_marker(text: str) -> bool:
    return _MARKER.fullmatch(text) is not None


def is_label(text: str) -> bool:
    """Whether a text could be the number of a clause: "(b)", "4.2(a)", "REQ-7", "Article 5"."""
    return is_marker(text) or _LABEL.fullmatch(text) is not None


def are_consecutive(first: str, second: str) -> bool:
    """Whether two lines open with the same dash, or with numbers that follow each other."""
    one, other = _OPENING.match(first), _OPENING.match(second)
    if not one or not other or (one["before"], one["after"]) != (other["before"], other["after"]):
        return False
    # A sentence can wrap before a reference, as in "(b) of this clause".
    if first[one.end() :][:1].islower() != second[other.end() :][:1].islower():
        return False
    a, b = one["ordinal"] or "", other["ordinal"] or ""
    if a.isdigit() and b.isdigit():
        return int(b) == int(a) + 1
    in_alphabet = len(a) == len(b) == 1 and ord(b) == ord(a) + 1
    return in_alphabet or not a + b or (a.lower(), b.lower()) in pairwise(_ROMAN)


def is_bullet(text: str) -> bool:
    return re.fullmatch(rf"{_BULLET}|[-–*]", text) is not None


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

"""Parses the marker that opens a list item or a clause: a bullet, a number or an id."""

import re
from typing import NamedTuple

from codeloupe.text.patterns import either

_ORDINAL = r"\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5}"
# Arrows, shapes and dingbats, which symbol fonts offer as bullets.
_SIGNS = "\u2190-\u21ff\u25a0-\u27bf\u29eb\u2b00-\u2bff\U0001f780-\U0001f8ff"
_MARKER = re.compile(
    rf"""(?: (?P<bullet>[•‣⁃∙·・{_SIGNS}]\s*|[-–*+o§]\s+)(?:\[[ xX]\]\s+)?
           | (?P<clause>(?:[A-Z]|\d{{1,3}})(?:\.\d{{1,3}}){{1,8}})\.?\s+(?=[^\sa-z\d%]|[a-z]+\s)
           | (?P<open>\()?(?P<ordinal>{_ORDINAL})(?P<close>[.)])\s+ )(?=\S)""",
    re.VERBOSE,
)
_STANDARD = either("ISO IEC IEEE NIST FIPS SP RFC SHA AES UTF TLS HSPD COVID WCAG IPV SF EC2 S3 FY")
ID = (
    rf"(?!{_STANDARD}(?![A-Z]))[A-Z]{{1,8}}(?:[-_.][A-Z]{{1,10}}){{0,3}}"
    r"[-_.]?\d{1,6}(?:[.-]\d{1,4}){0,5}[a-z]?"
)
_LEADING_ID = re.compile(
    rf"(?:\*\*|`)?[\[(]?(?P<id>{ID})[\])]?[:.]?(?:\*\*|`)?(?:\s?[:–—]|\s-)?\s+(?=\S)"
)
_TRAILING_ID = re.compile(rf"[\[(](?P<id>{ID})[\])]\.?$")
_SUBJECT_OF = re.compile(r"(?:shall|must|should|will|may|is|are|was|has|and|or)\b")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")


class Marker(NamedTuple):
    style: str
    """The same for the items of one list."""
    length: int
    ordinal: str = ""
    own_id: str = ""

    def follows(self, other: "Marker") -> bool:
        """Whether this is the next letter or number after another."""
        before, after = other.ordinal, self.ordinal
        if before.isdecimal() and after.isdecimal():
            return self.style == other.style and int(after) == int(before) + 1
        same_shape = self.style[1:] == other.style[1:]
        return same_shape and len(before) == len(after) == 1 and ord(after) == ord(before) + 1


def marker_of(text: str) -> Marker | None:
    found = _MARKER.match(text)
    start = found.end() if found else 0
    labelled = _LEADING_ID.match(text, start)
    if labelled and _SUBJECT_OF.match(text, labelled.end()):
        labelled = None  # "DB2 must be supported" names a thing, not a requirement
    own_id, length = (labelled["id"], labelled.end()) if labelled else ("", start)
    if found is None:
        return Marker("id", length, own_id=own_id) if own_id else None
    if found["bullet"]:
        return Marker(found["bullet"].strip(), length, own_id=own_id)
    if clause := found["clause"]:
        depth = clause.removesuffix(".0").count(".")
        return Marker(f"clause {depth}", length, own_id=own_id or clause)
    shape = f"{_series(found['ordinal'])}{found['open'] or ''}{found['close']}"
    return Marker(shape, length, found["ordinal"], own_id)


def trailing_id(text: str) -> str:
    found = _TRAILING_ID.search(text[-60:])
    return found["id"] if found else ""


def _series(ordinal: str) -> str:
    if ordinal.isdecimal():
        return "1"
    first = "i" if len(ordinal) > 1 or ordinal.lower() in _ROMAN else "a"
    return first.upper() if ordinal.isupper() else first

"""The numbers that a requirement asks for, and the ways in which code may write each."""

import re
from dataclasses import dataclass
from http import HTTPStatus

from codeloupe.requirements.quantities import stated_numbers
from codeloupe.text.quantities import Quantity
from codeloupe.text.tokens import pieces, stem

# A time of day, a range, a version or a citation: 10:30, 5-10, 1.2.3, [4]. Also "two-factor".
_JOINED_BEFORE = re.compile(r"[,/:\[-]$")
_JOINED_AFTER = re.compile(r"[/:\]]|[.,-]\d")
_COMPOUND = re.compile(r"-\w")
_LABELLED = re.compile(
    r"(?:\b(?i:section|step|table|figure|appendix|attachment|part|phase|item|clause|article|level"
    r"|version|revision|rev\.?|page|case|tier|no\.)|\b[A-Z]{2,}\w*|\b[A-Z]\w+[A-Z]\w*|[§#])\s?$"
)
_NAMES_A_STATUS = re.compile(r"\bHTTP\s?$")
_STARTS_AN_ITEM = re.compile(r"(?:^|[\n.:;])\s*\(?$")
_COUNTS_SOMETHING = re.compile(r"\)?[ -]?[a-z]+\b")
_STATUS_NAMES = {
    float(status): stem("status" + "".join(pieces(status.name))) for status in HTTPStatus
}


@dataclass(frozen=True)
class RequiredNumber:
    written: str
    digits: str
    """The number as a search term."""
    unit: str
    values: frozenset[float]
    """The number, and what it comes to in smaller or larger units."""
    names: frozenset[str]
    """Terms that stand for it, as `StatusUnauthorized` does for 401."""


def required_numbers(text: str, with_bare: bool = True) -> list[RequiredNumber]:
    """Step numbers, references, versions, 0 and 1 are left out. A bare number has no unit."""
    found = dict.fromkeys(
        RequiredNumber(
            written=number.text if number.is_spelled else number.text.replace(")", ""),
            digits=_digits(number) if number.is_spelled else number.text.split()[0],
            unit=number.unit,
            values=frozenset({number.value} | (number.equivalents - {1})),
            names=_status_names(number.value, text),
        )
        for number in stated_numbers(text)
        if _is_required(number, text)
    )
    return [one for one in found if with_bare or len(one.values) > 1 or one.names]


def in_digits(text: str) -> str:
    """The text with its required numbers in digits, so that "fifteen" is not sought as a word."""
    for number in reversed(list(stated_numbers(text))):
        if number.is_spelled and _is_required(number, text):
            unit = number.unit if number.unit in ("", "percent") else f"{number.unit}s"
            written = " ".join(filter(None, (_digits(number), number.day_kind, unit)))
            text = text[: number.start] + written + text[number.end :]
    return text


def _digits(number: Quantity) -> str:
    return f"{number.value:.15g}"


def _is_required(number: Quantity, text: str) -> bool:
    before = text[max(0, number.start - 24) : number.start]
    if number.value in (0, 1) or number.text[0] == "-" or _JOINED_BEFORE.search(before):
        return False
    if _LABELLED.search(before) and not _NAMES_A_STATUS.search(before):
        return False
    if number.unit:
        return True
    if (_COMPOUND if number.is_spelled else _JOINED_AFTER).match(text, number.end):
        return False
    return not _STARTS_AN_ITEM.search(before) or bool(_COUNTS_SOMETHING.match(text, number.end))


def _status_names(value: float, text: str) -> frozenset[str]:
    if value not in _STATUS_NAMES or not re.search(r"(?i)status|http|respon|answer", text):
        return frozenset()
    bare = stem("".join(pieces(HTTPStatus(int(value)).name)))
    return frozenset({_STATUS_NAMES[value], bare})

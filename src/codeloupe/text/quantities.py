"""Finds numbers with their units in prose and in code, whether in digits or in words."""

import functools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from text_to_num import alpha2digit

from codeloupe.text.dates import Day, find_dates
from codeloupe.text.tokens import pieces
from codeloupe.text.words import word_set


class _Unit(NamedTuple):
    dimension: str
    spellings: str
    sizes: tuple[float, ...]
    """In seconds, bytes, metres or wholes. A month and a kilobyte each have two usual sizes."""


_DAY = 86_400
_UNITS = {
    "millisecond": _Unit("time", "milliseconds?|millis|ms", (0.001,)),
    "second": _Unit("time", "seconds?|secs?|s", (1,)),
    "minute": _Unit("time", "minutes?|mins?", (60,)),
    "hour": _Unit("time", "hours?|hrs?|h", (3600,)),
    "day": _Unit("time", "days?", (_DAY,)),
    "week": _Unit("time", "weeks?", (7 * _DAY,)),
    "month": _Unit("time", "months?", (365 * _DAY / 12, 30 * _DAY)),
    "year": _Unit("time", "years?", (365 * _DAY,)),
    "byte": _Unit("size", "bytes?", (1,)),
    "kilobyte": _Unit("size", "ki?b|kilobytes?", (1e3, 2**10)),
    "megabyte": _Unit("size", "mi?b|megabytes?", (1e6, 2**20)),
    "gigabyte": _Unit("size", "gi?b|gigabytes?", (1e9, 2**30)),
    "millimetre": _Unit("length", "millimet(?:re|er)s?|mm", (0.001,)),
    "centimetre": _Unit("length", "centimet(?:re|er)s?|cm", (0.01,)),
    "metre": _Unit("length", "met(?:re|er)s?|m", (1,)),
    "kilometre": _Unit("length", "kilomet(?:re|er)s?|km", (1000,)),
    "percent": _Unit("percent", "%|per ?cent", (0.01,)),
}
# A fraction of a unit is given in the next smaller one: half an hour is 30 minutes.
_SUBDIVISIONS = {
    "second": (1000, "millisecond"),
    "minute": (60, "second"),
    "hour": (60, "minute"),
    "day": (24, "hour"),
    "year": (12, "month"),
}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_MULTIPLIERS = _SCALES | {"k": 1e3, "m": 1e6, "bn": 1e9}

_CURRENCY = r"(?:[$€£]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|NZD|INR)) ?"
MONEY = rf"{_CURRENCY}\d{{1,12}}(?:[.,]\d{{3}}\b)*(?:\.\d{{1,6}})?(?: ?(?:[mb]illion|[MmKk])\b)?"
"""A regular expression for an amount with its currency, for use inside longer patterns."""

_WORD = "|".join(sorted(word_set("number_words")))
_SCALE = "|".join(_SCALES)
_SUBDIVIDED = "|".join(_SUBDIVISIONS)
_NUMBER = re.compile(
    r"(?<![\w.])(?!(?-i:(?<=[A-Z]-))\d|\dxx|(?<=the )\d{3}0s)(?:"  # not REQ-12, 4xx or the 1990s
    rf"(?a:(?P<fraction>half|(?:a |one[- ])?quarter|three[- ]quarters)"
    rf"(?:(?: of)? an? |[- ](?=hour))(?P<divided>{_SUBDIVIDED}))\b"
    rf"|(?a:(?:an?|one) (?P<whole>{_SUBDIVIDED})) and a half\b"
    r"|(?:(?P<radix>0x[\da-f_]{1,20}|0o[0-7]{1,20}|0b[01_]{1,70})"
    r"|(?P<digits>(?:(?<![\w)\]%-])-)?"
    r"(?:(?:\d{1,3}(?:[^\S\n\t]\d{3}(?![\d,])){1,9}|\d{1,30}(?:[,_]\d{3}(?!\d)){0,9})"
    r"(?:\.\d{1,30})?|\.\d{1,9})(?:e-?\d{1,2})?)"
    rf"|(?P<words>(?a:(?:{_WORD}|a(?= (?:{_SCALE})\b))"
    rf"(?:(?:[- ]| and | point )(?:{_WORD}|{_SCALE})\b){{0,12}})\b)"
    r"|(?<=within )(?P<article>an?)(?= (?:minute|hour|day|week|month|year)\b)))",
    re.IGNORECASE,
)
_AFTER_NUMBER = re.compile(
    rf"(?P<half> and a half\b)?(?:(?! (?-i:m)\b) ?(?P<scale>(?a:{'|'.join(_MULTIPLIERS)}))\b)?",
    re.IGNORECASE,  # "40 m" is metres
)
_UNIT = re.compile(
    r"\)?[ -]?(?:(?P<day_kind>business|working|calendar) )?(?:"
    + "|".join(f"(?P<{name}>{unit.spellings})" for name, unit in _UNITS.items())
    + r")(?!\w)",
    re.IGNORECASE,
)
_CURRENCY_BEFORE = re.compile(rf"{_CURRENCY}$")
_IN_DIGITS_TOO = re.compile(r" \(\d")  # "ten (10) days" is one quantity
_CODE_NUMBER = re.compile(
    r"(?<![A-Za-z\d.])\d[\d_]{0,19}(?:\.\d{1,9})?(?:\s*(?:\*|<<)\s*\d[\d_]{0,19}){0,6}"
)
_NAME_BEFORE = re.compile(r"""(\w+)["']?\]?(?:: ?\w+)? ?(?::?=|:|\() ?$""")
_NAME_AFTER = re.compile(r"(?:\.| ?\* ?(?:\w+\.)?|, TimeUnit\.)([A-Za-z]+)\b")


@dataclass(frozen=True)
class Quantity:
    """A number with its unit, or a date, and where it stands in a text."""

    text: str
    start: int
    end: int
    value: float = 0
    unit: str = ""
    """In the singular and in full, such as `minute`, `megabyte` or `percent`."""
    day_kind: str = ""
    """`business` or `calendar`, where the text says so."""
    currency: str = ""
    """The sign or code that stands just before `start`, as written."""
    days: tuple[Day, ...] = ()
    """The readings of a date. Empty for a number."""

    @property
    def is_spelled(self) -> bool:
        return not self.days and self.text[0].isalpha()

    @property
    def dimension(self) -> str:
        """`time`, `size`, `length`, `percent`, `money` or `date`. Empty for a bare number."""
        if self.unit:
            return _UNITS[self.unit].dimension
        return "date" if self.days else "money" if self.currency else ""

    @property
    def magnitude(self) -> float:
        """The value in its dimension's base unit, by which quantities compare."""
        return self._magnitudes[0] if self.unit else self.value

    @property
    def equivalents(self) -> frozenset[float]:
        """The value in every unit of its dimension, as code may write it. Empty with no unit."""
        units = (unit for unit in _UNITS.values() if unit.dimension == self.dimension)
        sizes = {1, *(size for unit in units for size in unit.sizes)}
        return frozenset(round(mine / size, 6) for mine in self._magnitudes for size in sizes) - {0}

    def agrees_with(self, stated: "Quantity") -> bool:
        """Whether this quantity, in a claim, says no more than one that a source states."""
        if stated.days and not self.days:
            return any(self.value in (day.year, day.day) for day in stated.days)
        if self.days:
            return any(mine.covers(theirs) for mine in self.days for theirs in stated.days)
        if self.day_kind and stated.day_kind and self.day_kind != stated.day_kind:
            return False
        if self.unit and stated.unit:
            return self.dimension == stated.dimension and any(
                math.isclose(a, b) for a in self._magnitudes for b in stated._magnitudes
            )
        # A bare number in code is often in seconds, milliseconds or bytes.
        scaled = [magnitude * factor for magnitude in self._magnitudes for factor in (1, 1000)]
        return any(math.isclose(stated.value, mine) for mine in (self.value, *scaled))

    @property
    def _magnitudes(self) -> list[float]:
        return [self.value * size for size in _UNITS[self.unit].sizes] if self.unit else []


def find_quantities(text: str) -> list[Quantity]:
    """The numbers and dates of a text, in order. The numbers in a date are not listed again."""
    found, kept, at = [], [], 0
    for date in find_dates(text):
        found.append(Quantity(date.text, date.start, date.end, days=date.readings))
        kept += [text[at : date.start], " " * len(date.text)]
        at = date.start + len(date.text)
    found += _numbers("".join([*kept, text[at:]]))
    return sorted(found, key=lambda quantity: quantity.start)


def numbers_in_code(code: str) -> set[float]:
    """Every decimal literal, and the values of expressions such as `15 * 60` and `1 << 20`."""
    found = set()
    for written in _CODE_NUMBER.findall(code):
        product = 1.0
        for shift, digits in re.findall(r"(<<)?\s*([\d.]+)", written.replace("_", "")):
            product *= 2 ** min(float(digits), 64) if shift else float(digits)
            found |= {float(digits), product}
    return found


def quantities_in_code(code: str) -> list[Quantity]:
    """The numbers in code, with the unit that a name gives: `minutes=15`, `15 * time.Minute`."""
    found = []
    for number in _CODE_NUMBER.finditer(code):
        if code[number.start() - 1 : number.start()] == "_":
            continue
        values = numbers_in_code(number[0])
        if unit := _unit_in_code(code, number):
            found.append(Quantity(number[0], *number.span(), max(values), unit))
        else:
            sign = (
                -1 if re.search(r"(?:^|[=(,\[:] ?|return )-$", code[: number.start()][-9:]) else 1
            )
            found += (Quantity(number[0], *number.span(), v) for x in values for v in {x, sign * x})
    return found


def _unit_in_code(code: str, number: re.Match[str]) -> str:
    after = _NAME_AFTER.match(code, number.end())
    before = _NAME_BEFORE.search(code, max(0, number.start() - 80), number.start())
    named = pieces(after[1])[-1:] if after else []
    if before and not re.match(r" ?[*/+-]", code[number.end() :]):
        parts = pieces(before[1])
        # `day=1` is a date, and `FEE_PER_DAY` or `DAYS_PER_WEEK` a rate.
        if parts and "per" not in parts and re.search("s$|b$|percent", parts[-1]):
            named.append(parts[-1])
    units = (_UNIT.fullmatch(word) for word in named if len(word) > 1)
    return next((unit.lastgroup or "" for unit in units if unit), "")


def _numbers(text: str) -> Iterator[Quantity]:
    at = 0
    while found := _NUMBER.search(text, at):
        if found["fraction"] or found["whole"]:
            quantity = _fraction_of_unit(found)
        else:
            quantity = _number_with_unit(found, text)
        at = quantity.end
        if not (found["words"] and _IN_DIGITS_TOO.match(text, at)) or quantity.unit:
            yield quantity


def _fraction_of_unit(found: re.Match[str]) -> Quantity:
    written = (found["fraction"] or "").lower()
    share = 0.5 if written == "half" else 0.75 if written.startswith("three") else 0.25
    parts, unit = _SUBDIVISIONS[(found["divided"] or found["whole"]).lower()]
    return Quantity(found[0], *found.span(), parts * (share if written else 1.5), unit)


def _number_with_unit(found: re.Match[str], text: str) -> Quantity:
    start, end = found.span()
    if found["radix"]:
        value = float(int(found["radix"].replace("_", "").ljust(3, "0"), 0))
    elif found["digits"]:
        value = float(re.sub(r"[,_\s]", "", found["digits"]))
    elif found["words"]:
        value, length = _spelled_number(found["words"].lower())
        end = start + length
    else:
        value = 1
    if after := _AFTER_NUMBER.match(text, end):
        value += 0.5 if after["half"] else 0
        value *= _MULTIPLIERS.get((after["scale"] or "").lower(), 1)
        end = after.end()
    name, day_kind = "", ""
    if unit := _UNIT.match(text, end):
        end, name = unit.end(), unit.lastgroup or ""
        day_kind = (unit["day_kind"] or "").lower().replace("working", "business")
    currency = _CURRENCY_BEFORE.search(text, max(0, start - 4), start)
    written = text[start:end]
    return Quantity(written, start, end, value, name, day_kind, currency[0] if currency else "")


@functools.lru_cache(maxsize=1024)
def _spelled_number(words: str) -> tuple[float, int]:
    """The value and length of the first number in some number words: "five and ten" holds two."""
    ends = [word.end() for word in re.finditer(r"\w+", words) if word[0] not in ("and", "point")]
    for end in reversed(ends):
        digits = alpha2digit(re.sub("^a ", "one ", words[:end]).replace("-", " "), "en", 0)
        if re.fullmatch(r"(?:0|[1-9]\d*)(?:\.\d+)?", digits):
            return float(digits), end
    return 1, ends[0]  # the article of "a hundred"

"""Numbers and dates, however they are written."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9}
_MONEY_SCALES = {"k": 1e3, "m": 1e6}
_DAY = 86_400
# What one of each unit may be written as: seconds or milliseconds; decimal or binary bytes.
_UNITS: dict[str, tuple[str, tuple[float, ...]]] = {
    "millisecond": ("milliseconds?|millis|ms", (0.001,)),
    "second": ("seconds?|secs?|s", (1,)),
    "minute": ("minutes?|mins?", (60,)),
    "hour": ("hours?|hrs?|h", (3600,)),
    "day": ("days?", (_DAY,)),
    "week": ("weeks?", (7 * _DAY,)),
    "month": ("months?", (30 * _DAY, 365 * _DAY / 12)),
    "year": ("years?", (365 * _DAY,)),
    "byte": ("bytes?", (1,)),
    "kilobyte": ("ki?b|kilobytes?", (1e3, 2**10)),
    "megabyte": ("mi?b|megabytes?", (1e6, 2**20)),
    "gigabyte": ("gi?b|gigabytes?", (1e9, 2**30)),
    "percent": ("%|per ?cent", (0.01,)),
}
_UNIT = re.compile(
    r"\)?[ -]?(?:(?P<sort>business|working|calendar) )?(?:"
    + "|".join(f"(?P<{name}>{spellings})" for name, (spellings, _) in _UNITS.items())
    + r")(?!\w)",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"(?<![\w.])(?!(?-i:(?<=[A-Z]-))\d|\dxx)(?:(?P<radix>0x[\da-f_]{1,20}|0o[0-7]{1,20}|0b[01_]{1,70})"
    r"|(?P<digits>(?:(?<![\w)\]%-])-)?(?:\d{1,30}(?:[,_]\d{3}(?!\d)){0,9}(?:\.\d{1,30})?|\.\d{1,9})"
    r"(?:e-?\d{1,2})?)"
    rf"|(?P<word>{'|'.join(_SPELLED)})(?:(?<=ty)[- ](?P<ones>{'|'.join(_SMALL.split()[1:10])}))?\b)"
    rf"(?: ?(?P<scale>{'|'.join([*_SCALES, *_MONEY_SCALES])})\b)?",
    re.IGNORECASE,
)
_IN_FIGURES = re.compile(r" \(\d")  # in "ten (10) days", the figure has the unit
_PRODUCT = re.compile(r"(?<![\w.])\d{1,12}(?: ?(?:\*|<<) ?\d{1,12}){1,6}")
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = _MONTH_NAMES.split()
_MONTH = "|".join([*_MONTHS, "sept", *(month[:3] for month in _MONTHS)])
_TH = "(?:st|nd|rd|th)?"
_DATE = re.compile(
    r"(?<![\w./-])(?:(?P<iso>\d{4}[-/]\d\d?[-/]\d\d?)"
    r"|(?P<numeric>\d\d?/\d\d?/(?:\d{4}|\d\d)|\d\d?[.-]\d\d?[.-]\d{4})"
    rf"|(?:(?P<before>\d\d?){_TH}(?: of)?[ -])?(?P<month>(?-i:(?=[A-Z]))(?:{_MONTH}))\b\.?"
    rf"(?: (?P<after>\d\d?){_TH}\b)?(?:,?[ -](?P<year>\d{{4}}))?)(?!\d)",
    re.IGNORECASE,
)

Day = tuple[int | None, int | None, int | None]
"""Year, month and day, as far as they are given."""


@dataclass(frozen=True)
class Quantity:
    text: str
    start: int
    end: int
    value: float = 0
    unit: str = ""
    sort: str = ""
    """Of days: business or calendar."""
    days: tuple[Day, ...] = ()
    """For a date, what it may mean: 3/4/2020 has two readings."""

    @property
    def is_spelled(self) -> bool:
        return not self.days and self.text[0].isalpha()

    def agrees_with(self, stated: "Quantity") -> bool:
        """Whether this, in a claim, says no more than a source's quantity does."""
        if stated.days and not self.days:
            return any(self.value in (year, day) for year, _, day in stated.days)
        if self.days:
            return any(
                all(part in (None, other) for part, other in zip(mine, theirs, strict=True))
                for mine in self.days
                for theirs in stated.days
            )
        if self.sort and stated.sort and self.sort != stated.sort:
            return False
        if self.unit and stated.unit:
            return any(math.isclose(a, b) for a in self._amounts for b in stated._amounts)
        # A bare number in code is often in seconds, milliseconds or bytes.
        amounts = [amount * factor for amount in self._amounts for factor in (1, 1000)]
        return any(math.isclose(stated.value, mine) for mine in (self.value, *amounts))

    @property
    def _amounts(self) -> list[float]:
        return [self.value * size for size in _UNITS[self.unit][1]] if self.unit else []


def quantities(text: str) -> list[Quantity]:
    """In order. The numbers in a date are not listed again."""
    dates = list(_dates(text))
    undated = list(text)
    for date in dates:
        undated[date.start : date.end] = " " * len(date.text)
    return sorted([*dates, *_numbers("".join(undated))], key=lambda found: found.start)


def implied_by_code(code: str) -> list[Quantity]:
    return [Quantity(str(value), 0, 0, value) for value in _implied(code)]


def _implied(code: str) -> Iterator[int]:
    """Numbers that code states without spelling them: products, bounds and HTTP statuses."""
    for product in _PRODUCT.findall(code):
        factors = re.findall(r"(<<)? ?(\d+)", product)
        yield math.prod(2 ** min(int(n), 64) if shift else int(n) for shift, n in factors)
    for sign, bound in re.findall(r"(?<![<>=-])([<>]=?) ?(\d{1,12})\b", code):
        yield int(bound) + (-1 if sign in ("<", ">=") else 1)
    for digits in re.findall(r"\d{1,30}", code):
        yield int(digits)
    squeezed = code.replace("_", "").casefold()
    for status in HTTPStatus:
        name = status.name.replace("_", "").casefold()
        if re.search(rf"(?:status|codes?|http)(?:\.|::)?{name}", squeezed):
            yield status.value


def _numbers(text: str) -> Iterator[Quantity]:
    for found in _NUMBER.finditer(text):
        if found["word"] and _IN_FIGURES.match(text, found.end()):
            continue
        if found["radix"]:
            value = float(int(found["radix"].replace("_", "").ljust(3, "0"), 0))
        elif found["digits"]:
            value = float(re.sub("[,_]", "", found["digits"]))
        else:
            spelled = (found["word"], found["ones"] or "")
            value = sum(_SPELLED.get(word.casefold(), 0) for word in spelled)
        scale = (found["scale"] or "").casefold()
        value *= (_SCALES | _MONEY_SCALES).get(scale, 1)
        end, name, sort = found.end(), "", ""
        if unit := _UNIT.match(text, end):
            end, name = unit.end(), unit.lastgroup or ""
            sort = (unit["sort"] or "").casefold().replace("working", "business")
        yield Quantity(text[found.start() : end], found.start(), end, value, name, sort)


def _dates(text: str) -> Iterator[Quantity]:
    for found in _DATE.finditer(text):
        days: tuple[Day, ...]
        if written := found["iso"] or found["numeric"]:
            a, b, c = map(int, re.findall(r"\d+", written))
            year = c + 2000 if c < 100 else c
            days = ((a, b, c),) if found["iso"] else ((year, a, b), (year, b, a))
        else:
            day = found["before"] or found["after"]
            if not day and not found["year"]:
                continue
            starts = [month[:3] for month in _MONTHS]
            if (start := found["month"][:3].casefold()) not in starts:
                continue  # a letter that only matches when case is ignored
            given = int(found["year"]) if found["year"] else None
            days = ((given, starts.index(start) + 1, int(day) if day else None),)
        yield Quantity(found[0].rstrip("."), found.start(), found.end(), days=days)

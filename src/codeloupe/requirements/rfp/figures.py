"""Whether the figures of past work are as good as the figures that a requirement asks for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codeloupe.requirements.patterns import either
from codeloupe.text.tokens import stem

_NAMES = "one two three four five six seven eight nine ten eleven twelve"
_VALUES = {name: float(value) for value, name in enumerate(_NAMES.split(), 1)}
_SECONDS = {"ms": 0.001, "millisecond": 0.001, "second": 1, "minute": 60, "hour": 3600}
_SECONDS |= {"day": 86_400, "week": 604_800, "month": 2_628_000, "year": 31_536_000}
_MULTIPLES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9}
_DIGITS = r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d\d)?|\d{1,12}(?:\.\d{1,6})?"
_CURRENCY = either("USD EUR GBP CAD AUD CHF NZD INR")

MONEY = rf"(?:[$€£]|\b{_CURRENCY}) ?(?:{_DIGITS})(?:[.,]\d{{3}})*(?: ?(?:[mb]illion|[MmKk])\b)?"
DURATION = (
    rf"\b(?:\d{{1,3}}|{either(_NAMES)})(?: \(\d+\))?[- ](?:base |calendar )?(?:year|month)s?\b"
)

_AT_MOST = either("within no_more_than not_exceed at_most under less_than maximum_of below")
_AT_LEAST = either("at_least minimum_of no_(?:less|fewer)_than more_than over up_to")
_FIGURE = re.compile(
    rf"(?:\b(?:(?P<most>{_AT_MOST})|(?P<least>{_AT_LEAST})) )?(?P<money>[$€£]|{_CURRENCY} )?"
    rf"(?<![\w.-])(?P<value>{_DIGITS}|{either(_NAMES)}\b(?!-time))(?:th\b)?(?: \(\d+\))?"
    rf"(?: ?(?P<multiple>{either(' '.join(_MULTIPLES))})\b)?"
    r"(?:[ -]?(?:business |working |calendar )?(?P<unit>%|[a-z]+))?",
    re.IGNORECASE,
)
_AFTER_A_NAME = re.compile(
    r"\b(?:[A-Z]{2,}\w*|(?i:section|version|level|phase|appendix|standard|guidelines))\)? $"
)


class Figure(NamedTuple):
    written: str
    value: float
    measure: str
    """Time, percent, money, or the stem of what is counted."""
    lower_is_better: bool

    def is_met_by(self, other: "Figure") -> bool:
        return other.value <= self.value if self.lower_is_better else other.value >= self.value


def unmet_figures(asked: str, shown: str) -> Iterator[str]:
    """For each figure that is asked for and not shown, what is shown in its place."""
    wanted, offered = list(figures(asked)), list(figures(shown))
    for figure in wanted:
        peers = [other for other in wanted if other.measure == figure.measure]
        rivals = [other for other in offered if _comparable(figure, other)]
        if len(peers) == len(rivals) > 1:  # two limits and two results come in the same order
            rivals = [rivals[peers.index(figure)]]
        if not rivals:
            yield f"gives no figure for “{figure.written}”"
        elif not any(map(figure.is_met_by, rivals)):
            yield f"has “{rivals[-1].written}” against “{figure.written}”"


def figures(text: str) -> Iterator[Figure]:
    for found in _FIGURE.finditer(text):
        written = found["value"].lower()
        is_bounded = found["most"] or found["least"] or found["money"]
        if not is_bounded and _AFTER_A_NAME.search(
            text[max(0, found.start() - 20) : found.start()]
        ):
            continue
        value = _VALUES.get(written) or float(written.replace(",", ""))
        value *= _MULTIPLES.get((found["multiple"] or "").lower(), 1)
        unit = (found["unit"] or "").lower()
        if seconds := _SECONDS.get(unit) or _SECONDS.get(unit.removesuffix("s")):
            value, measure = value * seconds, "time"
        elif unit == "%" or unit.startswith("percent"):
            measure = "percent"
        elif written in _VALUES and not is_bounded:
            continue  # "one of the sites"
        else:
            measure = "money" if found["money"] else "" if len(unit) < 4 else stem(unit)
        shown = (
            found[0] if measure not in ("", "money") else text[found.start() : found.end("value")]
        )
        yield Figure(shown, value, measure, bool(found["most"]))


def _comparable(asked: Figure, shown: Figure) -> bool:
    """In "40 of the staff" the unit is out of reach, so any count may answer it."""
    if asked.measure:
        return asked.measure == shown.measure
    return shown.measure not in ("time", "percent", "money")

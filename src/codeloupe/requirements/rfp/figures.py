"""Whether the figures of past work are as good as the figures that a requirement asks for."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from codeloupe.requirements.quantities import stated_numbers
from codeloupe.text.patterns import either
from codeloupe.text.quantities import Quantity
from codeloupe.text.tokens import stem

_AT_MOST = either("within no_more_than not_exceed at_most under less_than maximum_of below")
_AT_LEAST = either("at_least minimum_of no_(?:less|fewer)_than more_than over up_to")
_BOUND = re.compile(rf"\b(?:(?P<most>{_AT_MOST})|{_AT_LEAST}) $", re.IGNORECASE)
_NOUN = re.compile(r"(?:th\b)?[ -]?(?P<noun>[a-z]+)", re.IGNORECASE)
_SHORTEST_NOUN = 4
_SPELLED_IN_PROSE = 12
"""Up to here, a word with no unit or bound is seldom a target, as in "one of the sites"."""
_AFTER_A_NAME = re.compile(
    r"\b(?:[A-Z]{2,}\w*|(?i:section|version|level|phase|appendix|standard|guidelines))\)? $"
)
_DIMENSIONS = ("time", "size", "percent", "money")


class Figure(NamedTuple):
    written: str
    amount: str
    """As written, without the noun that it counts."""
    value: float
    measure: str
    """Time, size, percent, money, or the stem of what is counted."""
    lower_is_better: bool | None
    """None where only the same value is sure to do, as for "a sprint of 2 weeks"."""

    def is_met_by(self, other: "Figure") -> bool:
        if math.isclose(other.value, self.value):  # units convert inexactly
            return True
        return self.lower_is_better == (other.value < self.value)


class Comparison(NamedTuple):
    statement: str
    """What is asked, with the figures that are shown in place of its own.

    An entailment model cannot compare numbers, but can then tell whether both count one thing.
    """
    met: int
    worse: list[str]
    missing: list[str]


def compared_figures(asked: str, shown: str) -> Comparison:
    wanted, offered = list(figures(asked)), list(figures(shown))
    met, worse, missing = 0, [], []
    done, rest = "", asked
    for figure in wanted:
        peers = [other for other in wanted if other.measure == figure.measure]
        rivals = [other for other in offered if other.measure == figure.measure]
        if len(peers) == len(rivals) > 1:  # two limits and two results come in the same order
            rivals = [rivals[peers.index(figure)]]
        elif not rivals and figure.measure not in _DIMENSIONS:  # "staff" may be "employees"
            rivals = [other for other in offered if other.measure not in _DIMENSIONS]
        if not rivals:
            missing.append(f"gives no figure for “{figure.written}”")
            continue
        rival = next(filter(figure.is_met_by, rivals), rivals[-1])
        if figure.is_met_by(rival):
            met += 1
        else:
            worse.append(f"has “{rival.written}” against “{figure.written}”")
        before, _, rest = rest.partition(figure.amount)
        done += before + rival.amount
    return Comparison(done + rest, met, worse, missing)


def figures(text: str) -> Iterator[Figure]:
    for number in stated_numbers(text):
        start = number.start - len(number.currency)
        before = text[max(0, start - 20) : start]
        bound = _BOUND.search(before)
        if before.endswith("-") or number.text[0] == "-" or text.startswith("-time", number.end):
            continue  # the end of a range or of a name, or "one-time"
        if not (bound or number.currency):
            is_small_word = number.is_spelled and number.value <= _SPELLED_IN_PROSE
            if _AFTER_A_NAME.search(before) or (is_small_word and not number.unit):
                continue
        measure, value, end = _measured(number, text)
        limit = bound[0] if bound else ""
        has_direction = bound or measure not in ("time", "money")
        lower_is_better = bool(bound and bound["most"]) if has_direction else None
        amount = limit + text[start : number.end]
        yield Figure(limit + text[start:end], amount, value, measure, lower_is_better)


def _measured(number: Quantity, text: str) -> tuple[str, float, int]:
    """What the number measures, its value in that measure's base unit, and where its words end."""
    if number.dimension:
        return number.dimension, number.magnitude, number.end
    following = _NOUN.match(text, number.end)
    if following is None or len(noun := following["noun"].lower()) < _SHORTEST_NOUN:
        return "", number.value, number.end
    if noun.startswith("percent"):  # "95th percentile"
        return "percent", number.value / 100, following.end()
    return stem(noun), number.value, following.end()

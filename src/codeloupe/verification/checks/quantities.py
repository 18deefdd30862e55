"""Checks of the numbers and dates in a claim, each with its unit and its owner."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from http import HTTPStatus
from itertools import combinations
from typing import NamedTuple

from codeloupe.text.quantities import Quantity, find_quantities, quantities_in_code
from codeloupe.text.tokens import STOP_WORDS, stem
from codeloupe.verification.claims import Claim, Mention
from codeloupe.verification.evidence import Evidence, Problem, quote_text
from codeloupe.verification.vocabulary import topic_terms

_FOLLOWING = re.compile(r"\)?[ -]([a-z]+)(?: ([a-z]+))?(?: ([a-z]+))?")
_ROUGHLY = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|nearly|almost|some|over|under)|~)"
    r" ?(?:\W|[A-Z]{3} )?$"
)
_RANGE = re.compile(r"(?: ?[-–] ?| to | and | or )(?=\d)")
_ROUGH_TOLERANCE = 0.15
_NEVER_LISTED = frozenset(map(stem, ("times", "attempts", "retries")))
_MOST_OPERANDS = 8  # among more, any small number is some sum or difference


class Stated(NamedTuple):
    """A quantity with the text around it, which says what it measures or counts."""

    quantity: Quantity
    text: str

    @property
    def nouns(self) -> list[str]:
        """The words after a bare number, as in "5 wrong pickup codes"."""
        found = None if self.quantity.dimension else _FOLLOWING.match(self.text, self.quantity.end)
        nouns: list[str] = []
        for word in found.groups() if found else ():
            if not word or word in STOP_WORDS:
                break
            nouns.append(stem(word))
        return nouns

    def is_comparable(self, other: "Stated") -> bool:
        if self.quantity.dimension or other.quantity.dimension:
            return self.quantity.dimension == other.quantity.dimension
        return bool(set(self.nouns) & set(other.nouns)) or not (self.nouns or other.nouns)

    def agrees_with(self, stated: "Stated") -> bool:
        mine, theirs = self.quantity, stated.quantity
        if mine.unit and stated.nouns:  # 5 minutes are not 5 codes
            return False
        if _ROUGHLY.search(self.text, 0, mine.start) and not (mine.days or theirs.days):
            return math.isclose(mine.magnitude, theirs.magnitude, rel_tol=_ROUGH_TOLERANCE)
        return mine.agrees_with(theirs)


def claimed_quantities(claim: Claim) -> Iterator[tuple[Mention, Stated]]:
    """The word "one" is left out, since it is mostly an article or a pronoun."""
    for mention in claim.asserted:
        if (quantity := mention.quantity) and quantity.text.lower() != "one":
            if not quantity.dimension and (joint := _RANGE.match(claim.text, quantity.end)):
                upper = find_quantities(claim.text[joint.end() :])[:1]  # "2 to 3 days"
                quantity = replace(quantity, unit=upper[0].unit) if upper else quantity
            yield mention, Stated(quantity, claim.text)


def misplaced_quantity(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a number where the text has another for the same thing, or has it for another."""
    stated = [Stated(q, sentence) for sentence in evidence.prose for q in find_quantities(sentence)]
    in_code = _in_code(evidence)
    for mention, claimed in claimed_quantities(claim):
        if any(map(claimed.agrees_with, in_code)):
            continue
        about = topic_terms(claim.clause_of(mention))
        agreeing = [one for one in stated if claimed.agrees_with(one)]
        rivals = [one for one in stated if claimed.is_comparable(one) and one not in agreeing]
        if not agreeing and _is_derived(claimed, [*stated, *in_code]):
            continue
        # Where "24 doors" is all that has the number, "24 attempts" is not stated.
        holders = [
            about & topic_terms(one.text)
            for one in agreeing
            if not (claimed.nouns and one.nouns) or claimed.is_comparable(one)
        ]
        for rival in rivals:
            shared = about & topic_terms(rival.text)
            is_closer = all(
                held < shared and (len(shared - held) > 1 or (held and shared == about))
                for held in holders
            )
            if is_closer and len(shared) >= max(2, len(about) / 2):
                said = quote_text(rival.text, rival.quantity.text)
                return Problem(f"the cited text says {said}, not {mention}")
    return None


def missing_quantity(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a number that the evidence neither has nor could give by counting or a simple sum."""
    headings = (part.surroundings for part in evidence.parts if not part.is_code)
    prose = [*evidence.prose, *headings, *(doc for part in evidence.parts for doc in part.docs)]
    stated = [Stated(q, text) for text in prose for q in find_quantities(text)] + _in_code(evidence)
    for mention, claimed in claimed_quantities(claim):
        if any(map(claimed.agrees_with, stated)) or _is_implied(claimed.quantity, evidence):
            continue
        value = claimed.quantity.value
        if other := next(
            (s for s in stated if s.quantity.value == value and s.quantity.unit), None
        ):
            unit = f"{value:g} {other.quantity.unit}{'s' * (value != 1)}"
            return Problem(f"the cited text has {unit}, not {mention}")
        if not _is_derived(claimed, stated) and not _may_count(claimed, evidence):
            return Problem(f"the cited text does not have {mention}", contradicts=False)
    return None


def _in_code(evidence: Evidence) -> list[Stated]:
    """A number in code has no noun after it. A string may hold one with its unit, as "5m" does."""
    code = "\n".join([evidence.code, *(symbol.signature for symbol in evidence.symbols)])
    written = (q for q in find_quantities(code) if q.dimension or q.text[:2] in ("0x", "0o", "0b"))
    return [Stated(quantity, "") for quantity in (*quantities_in_code(code), *written)]


def _is_implied(claimed: Quantity, evidence: Evidence) -> bool:
    """By "per day", by a bound such as `< 5`, by the name of a status, or as part of a name."""
    if claimed.value == 1 and claimed.unit:
        return bool(re.search(rf"\b(?:an?|per|each|every) {claimed.unit}", evidence.text))
    if claimed.dimension:
        return False
    values: set[float] = {0, 1} if evidence.is_code else {0}  # first, empty, none
    for sign, bound in re.findall(r"(?<![<>=-])([<>]=?) ?(\d{1,12})\b", evidence.code):
        values.add(int(bound) + (-1 if sign in ("<", ">=") else 1))
    values.update(map(int, re.findall(r"(?<=[A-Za-z_.-])\d{2,12}", evidence.text)))
    squeezed = evidence.code.replace("_", "").casefold()
    values.update(s.value for s in HTTPStatus if s.name.replace("_", "").casefold() in squeezed)
    return claimed.value in values


def _is_derived(claimed: Stated, stated: list[Stated]) -> bool:
    """Whether it may be a sum or a difference of stated numbers, or one in an unknown unit."""
    mine = claimed.quantity
    if mine.days:
        return False
    if not mine.dimension and mine.value > 0:
        units = (s for s in stated if s.nouns and s.nouns[:1] != claimed.nouns[:1])
        ratios = (s.quantity.value / mine.value for s in units if s.quantity.value > 0)
        if any(math.isclose(ratio, scale) for ratio in ratios for scale in (1e3, 1e-3, 1e2, 1e-2)):
            return True
    alike = {s.quantity for s in stated if s.quantity.dimension in (mine.dimension, "")}
    if len({q.value for q in alike}) > _MOST_OPERANDS:
        return mine.is_spelled
    pairs = combinations((q.value for q in alike if q.value > 1), 2)
    return any(mine.value in (a + b, abs(a - b)) for a, b in pairs)


def _may_count(claimed: Stated, evidence: Evidence) -> bool:
    """Whether it may be how many of something the evidence lists, which `counts` looks into."""
    mine = claimed.quantity
    items = sum(1 + len(re.findall(r"[\n,;]", part.excerpt.text)) for part in evidence.parts)
    if mine.dimension or mine.value > items + 1 or _NEVER_LISTED.intersection(claimed.nouns):
        return False
    return mine.is_spelled or bool(re.match(r"(?: \S+){0,2} \S+s\b", claimed.text[mine.end :]))

"""A check that the steps of a claim are in the order of the calls that they name."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from codeloupe.text.negation import NEGATION
from codeloupe.text.synonyms import base_form
from codeloupe.verification.call_sites import CallSite, call_sites
from codeloupe.verification.claims import Claim
from codeloupe.verification.evidence import Evidence, Problem
from codeloupe.verification.vocabulary import topic_terms

_THEN = re.compile(r"(?:,|,? and|,? but)(?: only)? (?:then|finally|afterwards|followed by)\b")
_AROUND = re.compile(r",? (?:only |just |right )?\b(before|after)\b")
_LEADING = re.compile(r"(before|after|once) ([^,]+), (.+)", re.IGNORECASE)
_OTHER_CLAUSE = re.compile(r"[;:] |,? \b(?:if|when|unless|so|because|which|otherwise|or)\b")
_NAME = re.compile(r"`(?:[\w.]*\.)?(\w+)(?:\(\))?`")
_LEAST_FIT = 2  # a word of the function's name, or two of its arguments


def wrong_order(claim: Claim, evidence: Evidence) -> Problem | None:
    steps = list(_ordered_steps(claim.text))
    for part in evidence.parts if steps else ():
        calls = call_sites(part)
        own = {symbol.name for symbol in part.symbols}
        for earlier, later in steps:
            first = _meant(earlier, later, calls, own)
            second = _meant(later, earlier, calls, own)
            if first and second and all(b.always_precedes(a) for a in first for b in second):
                return Problem(f"the cited code calls {second[0]} before {first[0]}")
    return None


def _ordered_steps(text: str) -> Iterator[tuple[str, str]]:
    """Pairs of phrases, of which the first is said to happen before the second."""
    for earlier, later in _pairs(text):
        if not NEGATION.search(f"{earlier} {later}".lower()):
            yield earlier, later


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    if leading := _LEADING.match(text):
        stated, main = leading[2], _start(_THEN.split(leading[3])[0])
        yield (main, stated) if leading[1].lower() == "before" else (stated, main)
        text = leading[3]
    stages = _THEN.split(text)
    for earlier, later in pairwise(stages):
        yield _end(earlier), _start(later)
    for stage in stages:
        if word := _AROUND.search(stage):
            main, stated = _end(stage[: word.start()]), _start(stage[word.end() :])
            yield (main, stated) if word[1] == "before" else (stated, main)


def _start(phrase: str) -> str:
    return re.split(r", ", _OTHER_CLAUSE.split(_AROUND.split(phrase)[0])[0])[0]


def _end(phrase: str) -> str:
    return re.split(r", | and ", _OTHER_CLAUSE.split(phrase)[-1])[-1]


def _meant(phrase: str, other: str, calls: Sequence[CallSite], own: set[str]) -> list[CallSite]:
    """The calls that a phrase names, or else those whose words it has most of."""
    phrase, other = (_NAME.sub(lambda n: "" if n[1] in own else n[0], p) for p in (phrase, other))
    if named := [call for call in calls if call.name in _NAME.findall(phrase)]:
        return named
    said = set(map(base_form, topic_terms(phrase) - topic_terms(other)))
    fits = {c: 2 * len(said & c.name_terms) + len(said & c.argument_terms) for c in calls}
    best = max([_LEAST_FIT, *fits.values()])
    return [call for call, fit in fits.items() if fit == best]

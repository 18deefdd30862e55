"""The budget, term, contract type and rules for bidding that a solicitation's sentences give."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.requirements.quantities import stated_numbers
from codeloupe.requirements.rfp import model
from codeloupe.requirements.rfp.classifier import PAGES, PERIODS, odds_by_meaning
from codeloupe.requirements.rfp.findings import POSSIBLE, Finding
from codeloupe.requirements.rfp.model import FactKind
from codeloupe.requirements.rfp.statements import Statement, self_contained
from codeloupe.settings import Settings
from codeloupe.text.dates import find_days
from codeloupe.text.quantities import MONEY

_AMOUNT = re.compile(rf"(?i:up to |not (?:to )?exceed |between |from )?(?:[A-Z]{{2}})?{MONEY}")
_NAMED_PERIOD = re.compile(r"\)?[- ](?:\w+[- ])?(?:year|month)", re.IGNORECASE)
_PERIOD = re.compile(rf"\b(?:{'|'.join(PERIODS)}|hour)s?\b", re.IGNORECASE)
_FIELD = re.compile(r"[^:]{1,40}: (?=\S)")
_FEWEST_WORDS = 4
_FAINT, _EMBEDDED = 0.003, 20
_NO_VETO = 0.1  # the embedding of a long sentence may miss what its words plainly say
PHASE, EXTENSION = "Phase", "Extension"


def _amounts(statement: Statement) -> str:
    """To the end of the sentence, so that the options are kept."""
    text = statement.text
    if not (amount := _AMOUNT.search(text)):
        return ""
    return text if statement.title.endswith(":") else text[amount.start() :]


def _periods(statement: Statement) -> str:
    text = statement.text
    starts = [
        number.start
        for number in stated_numbers(text)
        if number.unit in PERIODS or _NAMED_PERIOD.match(text, number.end)
    ]
    days = list(find_days(text))
    if starts and not days:
        before = text[: starts[0]]  # it may name a period with no number: "a base year and"
        is_part = before.count("(") > before.count(")") or _NAMED_PERIOD.search(before)
        return text if is_part else text[starts[0] :]
    return _wording(statement) if days else ""


def _extension(statement: Statement) -> str:
    """Of several periods, the first may be only the notice that is needed."""
    has_several = len(_PERIOD.findall(statement.text)) > 1
    return _with_period(statement) if has_several else _periods(statement)


def _with_period(statement: Statement) -> str:
    """The whole sentence, since it says what the period is of, or what it counts from."""
    has_period = any(stated_numbers(statement.text)) and _PERIOD.search(statement.text)
    return _wording(statement) if has_period and not any(find_days(statement.text)) else ""


def _length(statement: Statement) -> str:
    """The whole sentence, since it says what is limited."""
    has_length = any(stated_numbers(statement.text)) and PAGES.search(f" {statement.text}")
    return _wording(statement) if has_length else ""


def _wording(statement: Statement) -> str:
    """A title or a lead-in states nothing, but a field of two words does."""
    if statement.text.endswith(":"):
        return ""
    is_field = _FIELD.match(statement.text)
    return statement.text if is_field or len(statement.text.split()) >= _FEWEST_WORDS else ""


class _Term(NamedTuple):
    kind: FactKind
    label: str
    value: Callable[[Statement], str]
    """Empty if the statement has no value of the right kind."""


_TERMS = {
    "budget": _Term(FactKind.BUDGET, model.BUDGET, _amounts),
    "travel": _Term(FactKind.BUDGET, "Travel budget", _amounts),
    "term": _Term(FactKind.TERM, model.TERM, _periods),
    "extension": _Term(FactKind.TERM, EXTENSION, _extension),
    "phase": _Term(FactKind.TERM, PHASE, _with_period),
    "asking": _Term(FactKind.DATE, model.QUESTIONS, _with_period),
    "longest": _Term(FactKind.TERM, "Longest term, with extensions", _periods),
    "type": _Term(FactKind.CONTRACT_TYPE, model.CONTRACT_TYPE, _wording),
    "eligibility": _Term(FactKind.ELIGIBILITY, model.ELIGIBILITY, _wording),
    "pages": _Term(FactKind.PAGE_LIMIT, model.PAGE_LIMIT, _length),
    "submission": _Term(FactKind.SUBMISSION, model.SUBMISSION, _wording),
}


def terms(statements: Sequence[Statement], settings: Settings) -> Iterator[Finding]:
    whole = list(self_contained(statements))
    for statement, odds in zip(whole, _odds(whole, settings), strict=True):
        about = max(odds, key=odds.__getitem__)
        for topic, term in _TERMS.items():
            is_possible = about in (topic, "none") and odds[topic] >= POSSIBLE
            if is_possible and (value := term.value(statement)):
                fact = statement.fact(term.kind, term.label, value.rstrip(".;, "))
                yield Finding(fact, statement, odds[topic])


def _odds(statements: Sequence[Statement], settings: Settings) -> list[dict[str, float]]:
    """By words. For each topic's best few, however weak, the embedding has an equal say."""
    odds = [one.odds for one in statements]
    if not (settings.embeddings and statements):
        return odds
    read: set[int] = set()
    for topic, term in _TERMS.items():
        ranked = sorted(range(len(odds)), key=lambda at: -odds[at][topic])
        possible = takewhile(lambda at: odds[at][topic] >= _FAINT, ranked)  # noqa: B023
        read.update(islice((at for at in possible if term.value(statements[at])), _EMBEDDED))
    with suppress(ModelUnavailableError):  # ingestion has said why it is missing
        meanings = odds_by_meaning([statements[at].text for at in sorted(read)])
        for at, meaning in zip(sorted(read), meanings, strict=True):
            both = {
                topic: math.sqrt(chance * (meaning[topic] + _NO_VETO * chance))
                for topic, chance in odds[at].items()
            }
            odds[at] = {topic: chance / sum(both.values()) for topic, chance in both.items()}
    return odds

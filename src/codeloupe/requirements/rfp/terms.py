"""The budget, term, contract type and rules for bidding that a solicitation's sentences give."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from codeloupe.requirements.quantities import stated_numbers
from codeloupe.requirements.rfp import model
from codeloupe.requirements.rfp.classifier import PAGES, PERIODS
from codeloupe.requirements.rfp.findings import POSSIBLE, Finding
from codeloupe.requirements.rfp.model import FactKind
from codeloupe.requirements.rfp.statements import Statement
from codeloupe.text.dates import find_days
from codeloupe.text.quantities import MONEY

_AMOUNT = re.compile(rf"(?i:up to |not (?:to )?exceed |between |from )?(?:[A-Z]{{2}})?{MONEY}")
_NAMED_PERIOD = re.compile(r"\)?[- ](?:\w+[- ])?(?:year|month)", re.IGNORECASE)
_FIELD = re.compile(r"[^:]{1,40}: (?=\S)")
_FEWEST_WORDS = 4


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
    "extension": _Term(FactKind.TERM, "Extension", _periods),
    "longest": _Term(FactKind.TERM, "Longest term, with extensions", _periods),
    "type": _Term(FactKind.CONTRACT_TYPE, model.CONTRACT_TYPE, _wording),
    "eligibility": _Term(FactKind.ELIGIBILITY, model.ELIGIBILITY, _wording),
    "pages": _Term(FactKind.PAGE_LIMIT, model.PAGE_LIMIT, _length),
    "submission": _Term(FactKind.SUBMISSION, model.SUBMISSION, _wording),
}


def terms(statements: Sequence[Statement]) -> Iterator[Finding]:
    for statement in statements:
        for topic, term in _TERMS.items():
            is_best = statement.about in (topic, "none")
            if is_best and statement.odds[topic] >= POSSIBLE and (value := term.value(statement)):
                fact = statement.fact(term.kind, term.label, value.rstrip(".;, "))
                yield Finding(fact, statement, statement.odds[topic])

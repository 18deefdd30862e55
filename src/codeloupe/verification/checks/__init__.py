"""The exact checks. Each fires only where the evidence leaves no doubt.

`benchmarks/verification.py` shows what each one catches, and what it rejects wrongly.
"""

from collections.abc import Callable

from codeloupe.tools.facts import Facts
from codeloupe.verification.checks.bindings import is_stated_value, wrong_value
from codeloupe.verification.checks.counts import wrong_count
from codeloupe.verification.checks.names import unknown_name, wrong_place, wrong_string
from codeloupe.verification.checks.order import wrong_order
from codeloupe.verification.checks.quantities import misplaced_quantity, missing_quantity
from codeloupe.verification.checks.relations import (
    is_stated_relation,
    wrong_call,
    wrong_inheritance,
)
from codeloupe.verification.claims import Claim
from codeloupe.verification.evidence import Evidence, Problem

# The most useful reason comes first.
CHECKS: list[Callable[[Claim, Evidence], Problem | None]] = [
    wrong_inheritance,
    wrong_call,
    wrong_value,
    misplaced_quantity,
    wrong_count,
    unknown_name,
    wrong_string,
    missing_quantity,
    wrong_place,
    wrong_order,
]
# The others take the cited lines for all that is known, and a computed fact spans many files.
_OF_FACTS = [unknown_name, missing_quantity]


def first_problem(claim: Claim, evidence: Evidence) -> Problem | None:
    has_facts = any(isinstance(part.excerpt, Facts) for part in evidence.parts)
    checks = _OF_FACTS if has_facts else CHECKS
    return next(filter(None, (check(claim, evidence) for check in checks)), None)


def is_computed_fact(claim: Claim, evidence: Evidence) -> bool:
    """Whether all that the claim says is a call, a base type or a value that the code has."""
    return is_stated_relation(claim, evidence) or is_stated_value(claim, evidence)

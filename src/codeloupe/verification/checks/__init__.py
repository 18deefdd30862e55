"""The exact checks. Each fires only where the evidence leaves no doubt.

`benchmarks/verification.py` shows what each one catches, and what it rejects wrongly.
"""

from collections.abc import Callable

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


def first_problem(claim: Claim, evidence: Evidence) -> Problem | None:
    return next(filter(None, (check(claim, evidence) for check in CHECKS)), None)


def is_computed_fact(claim: Claim, evidence: Evidence) -> bool:
    """Whether all that the claim says is a call, a base type or a value that the code has."""
    return is_stated_relation(claim, evidence) or is_stated_value(claim, evidence)

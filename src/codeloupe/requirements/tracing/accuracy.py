"""How often a verdict with no model is wrong. `docs/benchmarks.md` gives the method."""

from dataclasses import dataclass


@dataclass(frozen=True)
class _ErrorRates:
    claimed: int
    """Of 100 requirements that are not implemented, those that get "evidence"."""
    missed: int
    """Of 100 that are, those that do not get "evidence" with a right file."""


# On `benchmarks/data/tracing/held-out/sentences`, where nearly every unmet case is a near miss.
_WITH_VECTORS = _ErrorRates(claimed=38, missed=23)
_KEYWORDS_ONLY = _ErrorRates(claimed=45, missed=32)


def caveat(has_vectors: bool) -> str:
    rates = _WITH_VECTORS if has_vectors else _KEYWORDS_ONLY
    how = "" if has_vectors else " by keywords alone, as here,"
    return (
        "A verdict with no model is a lead for a person to check, never a finding of compliance. "
        f"Measured{how} on model-labelled cases with many near misses, {rates.claimed}% of unbuilt "
        f"requirements still got “related code”, and {rates.missed}% of built ones were missed or "
        "linked to a wrong file."
    )

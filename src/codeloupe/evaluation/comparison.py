"""Compares two evaluation runs question by question, to find regressions."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum

from codeloupe.evaluation.metrics import metrics_of
from codeloupe.evaluation.model import Case, Metrics, Outcome, Run, Scores, Summary
from codeloupe.evaluation.reports import METRIC_TITLES

MIN_SCORE_CHANGE = 0.1
_RANKS = {Outcome.MISSED: 0, Outcome.UNLABELLED: 1, Outcome.PASSED: 1}


class CaseChange(StrEnum):
    """How a question's result changed between two runs, the most important first."""

    REGRESSED = "regressed"
    IMPROVED = "improved"
    UNMEASURED = "unmeasured"
    """One run or both have no result for it, as when a run was stopped."""
    RELABELLED = "relabelled"
    ADDED = "added"
    REMOVED = "removed"
    SAME = "same"


@dataclass(frozen=True)
class CasePair:
    question: str
    before: Case | None
    after: Case | None
    change: CaseChange
    why: str = ""


@dataclass(frozen=True)
class Comparison:
    pairs: tuple[CasePair, ...]
    shared: int
    """The questions that both runs measured, against the same labels."""
    before: Metrics
    after: Metrics
    """Both are over the shared questions only, so that a new question moves neither."""
    setup_before: tuple[str, ...]
    setup_after: tuple[str, ...]
    """The models, indexes and settings in which the two runs differ."""

    def count(self, change: CaseChange) -> int:
        return sum(pair.change is change for pair in self.pairs)


def baseline(run: Summary, newest_first: Sequence[Summary]) -> Summary | None:
    """The last earlier run on the same sources. One that measured less may hide a regression."""
    earlier = [
        r for r in newest_first if r.sources == run.sources and r.started_at < run.started_at
    ]
    return next((r for r in earlier if r.failed <= run.failed), earlier[0] if earlier else None)


def compare(before: Run, after: Run) -> Comparison:
    old, new = ({case.question.key: case for case in run.cases} for run in (before, after))
    pairs = [
        _pair(case.question.text, old.get(key), new.get(key)) for key, case in (old | new).items()
    ]
    shared = [
        (p.before, p.after)
        for p in pairs
        if p.before and p.after and p.change not in (CaseChange.RELABELLED, CaseChange.UNMEASURED)
    ]
    return Comparison(
        pairs=tuple(sorted(pairs, key=_urgency)),
        shared=len(shared),
        before=metrics_of([case for case, _ in shared]),
        after=metrics_of([case for _, case in shared]),
        setup_before=tuple(fact for fact in before.setup if fact not in after.setup),
        setup_after=tuple(fact for fact in after.setup if fact not in before.setup),
    )


def _urgency(pair: CasePair) -> tuple[int, bool]:
    outcomes = {case.outcome for case in (pair.before, pair.after) if case}
    return list(CaseChange).index(pair.change), len(outcomes) == 1


def _pair(question: str, before: Case | None, after: Case | None) -> CasePair:
    if before is None or after is None:
        return CasePair(question, before, after, CaseChange.ADDED if after else CaseChange.REMOVED)
    if replace(before.question, text="", origin="") != replace(after.question, text="", origin=""):
        why = "Its expected places or its reference changed."
        return CasePair(question, before, after, CaseChange.RELABELLED, why)
    for title, case in (("After", after), ("Before", before)):
        if case.outcome is Outcome.FAILED:
            return CasePair(
                question, before, after, CaseChange.UNMEASURED, f"{title}: {case.reason}"
            )
    if step := _RANKS[after.outcome] - _RANKS[before.outcome]:
        why = f"It {before.outcome} before, and now it {after.outcome}."
        why = why.replace(Outcome.UNLABELLED, "ran")
        return CasePair(
            question, before, after, CaseChange.IMPROVED if step > 0 else CaseChange.REGRESSED, why
        )
    for change, sign in ((CaseChange.REGRESSED, -1), (CaseChange.IMPROVED, 1)):
        if moved := _moved(before.scores, after.scores, sign):
            return CasePair(question, before, after, change, "; ".join(moved))
    return CasePair(question, before, after, CaseChange.SAME)


def _moved(before: Scores, after: Scores, sign: int) -> list[str]:
    both = ((f.name, getattr(before, f.name), getattr(after, f.name)) for f in fields(Scores))
    return [
        f"{METRIC_TITLES[name]} {old:.2f} → {new:.2f}"
        for name, old, new in both
        if old is not None and new is not None and round(sign * (new - old), 6) >= MIN_SCORE_CHANGE
    ]

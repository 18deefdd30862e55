"""`--fail-under`, `--fail-over` and `--strict`. Each `missed_` function says what fell short."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from codeloupe.errors import CodeloupeError
from codeloupe.evaluation.model import Run
from codeloupe.interfaces.schemas import Metrics
from codeloupe.requirements.tracing.model import TraceRow, Verdict
from codeloupe.text.wording import counted
from codeloupe.verification import model as verification


@dataclass(frozen=True)
class Limit:
    metric: str
    value: float
    is_floor: bool


def limits(typed: Sequence[str] | None, is_floor: bool) -> list[Limit]:
    return [_limit(text, is_floor) for text in typed or ()]


def missed_by_check(checked: verification.Verification, least: float | None, strict: bool) -> str:
    verdicts = [sentence.verdict for sentence in checked.sentences]
    if least is not None and checked.confidence < least:
        return f"Confidence is {checked.confidence:g}, under {least:g}."
    if least is None or strict:
        if verification.Verdict.UNSUPPORTED in verdicts:
            return "The sources do not support the text."
        if not checked.confidence:
            return "Nothing in the text could be checked against the sources."
    doubted = verdicts.count(verification.Verdict.UNCONFIRMED)
    doubted += sum(sentence.lacks_evidence for sentence in checked.sentences)
    return f"Nothing confirmed {counted(doubted, 'statement')}." if strict and doubted else ""


def missed_by_trace(rows: Sequence[TraceRow], least: float) -> str:
    verdicts = [row.verdict for row in rows if not row.set_apart]
    found = verdicts.count(Verdict.EVIDENCE)
    if (share := found / (len(verdicts) or 1)) >= least:
        return ""
    return (
        f"{found:,} of {len(verdicts):,} have related code or were judged met, "
        f"which is {share:.3g}, under {least:g}."
    )


def missed_by_run(run: Run, wanted: Sequence[Limit]) -> str:
    """What was not measured does not pass."""
    missed = [f"{counted(run.failed, 'case')} could not be measured."] if run.failed else []
    for limit in wanted:
        value = getattr(run.metrics, limit.metric)
        if value is None:
            missed.append(f"{limit.metric} was not measured.")
        elif value < limit.value if limit.is_floor else value > limit.value:
            side = "under" if limit.is_floor else "over"
            missed.append(f"{limit.metric} is {value:g}, {side} {limit.value:g}.")
    return "\n".join(missed)


def _limit(text: str, is_floor: bool) -> Limit:
    metric, _, number = (part.strip() for part in text.partition("="))
    try:
        value = float(number)
    except ValueError:
        value = math.nan
    if metric not in Metrics.model_fields or math.isnan(value):
        raise CodeloupeError(
            f"{text!r} is not METRIC=NUMBER. The metrics are: {', '.join(Metrics.model_fields)}."
        )
    return Limit(metric, value, is_floor)

"""`--fail-under` and `--fail-over`. Each `missed_` function says what fell short, or is empty."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from codeloupe.errors import CodeloupeError
from codeloupe.evaluation.model import Run
from codeloupe.interfaces.schemas import Metrics
from codeloupe.requirements.tracing.model import TraceRow, Verdict
from codeloupe.text.wording import counted


@dataclass(frozen=True)
class Limit:
    metric: str
    value: float
    is_floor: bool


def limits(typed: Sequence[str] | None, is_floor: bool) -> list[Limit]:
    return [_limit(text, is_floor) for text in typed or ()]


def missed_by_trace(rows: Sequence[TraceRow], least: float) -> str:
    verdicts = [row.verdict for row in rows if not row.set_apart]
    met = verdicts.count(Verdict.EVIDENCE)
    if (share := met / (len(verdicts) or 1)) >= least:
        return ""
    return f"{met:,} of {len(verdicts):,} have evidence, which is {share:.3g}, under {least:g}."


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

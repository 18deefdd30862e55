"""Formats an evaluation run: the titles and values of its metrics, a summary line and CSV."""

from dataclasses import asdict

from codeloupe.evaluation.files import cells_of
from codeloupe.evaluation.model import Case, Run, Summary
from codeloupe.text.office import csv_bytes
from codeloupe.text.wording import counted

METRIC_TITLES = {
    "passed_share": "Passed",
    "precision_at_3": "Precision@3",
    "ndcg_at_10": "NDCG@10",
    "context_precision": "Context precision",
    "context_recall": "Context recall",
    "faithfulness": "Faithfulness",
    "answer_relevancy": "Answer relevancy",
    "reference_recall": "Reference recall",
    "declined_share": "Declined",
    "median_seconds": "Median time",
    "tokens": "Tokens",
    "judged_faithfulness": "Judged faithfulness",
    "judged_relevancy": "Judged relevancy",
    "judged_correctness": "Judged correctness",
}
_IN_A_SNAPSHOT = ("passed_share", "ndcg_at_10", "context_recall", "faithfulness")


def format_metric(name: str, value: float | None, sign: str = "") -> str:
    if value is None:
        return "–"
    if name == "tokens":
        return f"{value:{sign},}"
    if name.endswith("_share"):
        return f"{value:{sign}.0%}"
    return f"{value:{sign}.2f}{' s' if name == 'median_seconds' else ''}"


def format_start(run: Summary) -> str:
    return f"{run.started_at.astimezone():%d %b %Y, %H:%M:%S}"


def snapshot(run: Summary) -> str:
    about = [counted(run.questions, "question"), *run.origins]
    about += [f"{run.failed:,} failed"] if run.failed else []
    about += [f"over {len(run.sources)} sources"] if run.sources[1:] else []
    figures = (
        f"{METRIC_TITLES[n]} {format_metric(n, getattr(run.metrics, n))}" for n in _IN_A_SNAPSHOT
    )
    return (
        f"Evaluated {format_start(run)} on {run.golden} ({', '.join(about)}): {' · '.join(figures)}"
    )


def as_csv(run: Run) -> bytes:
    """A score that does not apply is an empty cell."""
    rows = [_row(case) for case in run.cases]
    return csv_bytes([list(rows[0]), *(list(row.values()) for row in rows)])


def _row(case: Case) -> dict[str, str | float | None]:
    answer = case.answer
    return {
        **cells_of(case.question),
        "outcome": case.outcome,
        "reason": case.reason,
        **{name: score and round(score, 4) for name, score in asdict(case.scores).items()},
        "seconds": round(case.seconds, 3) or None,
        "tokens": answer.usage.total if answer else None,
        "cited": "; ".join(place.label for place in answer.citations) if answer else "",
        "response": answer.text if answer else "",
        "judgement": case.judgement,
        "unconfirmed": len(answer.unconfirmed) if answer else None,
    }

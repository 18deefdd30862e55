"""The metrics of a run as tiles, and of many runs as a chart."""

from collections.abc import Sequence

import streamlit as st

from codeloupe.app.evaluations import METRIC_TITLES, format_metric
from codeloupe.evaluation.model import Metrics, Summary

_MEANINGS = {
    "passed_share": "An expected place is among the first three citations, or a question that "
    "has no answer is declined.",
    "precision_at_3": "The share of search's first three passages that lie in an expected place. "
    "With one short expected place, 0.33 is the best.",
    "ndcg_at_10": "How high search ranks each expected place. 1 is at the very top.",
    "context_precision": "Whether the right passages come before the others, in the first ten.",
    "context_recall": "The share of expected places that are in the first ten passages.",
    "faithfulness": "The share of statements that did not fail the check against what they cite. "
    "An unconfirmed one does not fail, and quotations score 1.",
    "answer_relevancy": "The share of the question's words, weighted by rarity, in the answer.",
    "reference_recall": "The share of the reference answer's words that are in the answer.",
    "declined_share": "The share of all measured questions that were declined, rightly or not.",
    "median_seconds": "From the question to its checked answer.",
    "tokens": "What the model was sent and wrote in answering and checking, without grading.",
    "judged_faithfulness": "The share of a model's shown statements that the judge upheld.",
    "judged_relevancy": "Whether the judge found that the answer answers the question.",
    "judged_correctness": "Whether the judge found that the answer agrees with the reference.",
}
_CHARTED = {
    "passed_share": "#8b5cf6",
    "ndcg_at_10": "#3b82f6",
    "context_recall": "#10b981",
    "faithfulness": "#f59e0b",
    "answer_relevancy": "#ec4899",
    "precision_at_3": "#64748b",
    "context_precision": "#06b6d4",
    "declined_share": "#a16207",
}
_SHOWN_AT_FIRST = 5
_IN_A_ROW = 6
_RUNS_CHARTED = 40


def show_metrics(metrics: Metrics, before: Metrics | None = None) -> None:
    optional = ("judged_", "reference_")
    names = [
        n for n in METRIC_TITLES if getattr(metrics, n) is not None or not n.startswith(optional)
    ]
    for first in range(0, len(names), _IN_A_ROW):
        for column, name in zip(st.columns(_IN_A_ROW, gap="xsmall"), names[first:], strict=False):
            value, old = getattr(metrics, name), getattr(before, name, None)
            delta = None if None in (value, old) else format_metric(name, value - old, "+")
            column.metric(
                METRIC_TITLES[name],
                format_metric(name, value),
                delta if delta and delta.strip("+-0.% s") else None,
                delta_color="normal" if _more_is_better(name) else "off",
                help=_MEANINGS[name],
            )


def _more_is_better(name: str) -> bool:
    return name not in ("declined_share", "median_seconds", "tokens")


def show_history(newest_first: Sequence[Summary]) -> None:
    runs = newest_first[:_RUNS_CHARTED][::-1]
    labels = [
        f"{run.started_at.astimezone():%d %b, %H:%M}" + f"\n{run.failed} failed" * bool(run.failed)
        for run in runs
    ]
    series = [
        {
            "name": METRIC_TITLES[name],
            "type": "line",
            "color": colour,
            "symbolSize": 7,
            "data": [(value := getattr(run.metrics, name)) and round(value, 2) for run in runs],
        }
        for name, colour in _CHARTED.items()
    ]
    hidden = {METRIC_TITLES[name]: False for name in list(_CHARTED)[_SHOWN_AT_FIRST:]}
    chart = {
        "animation": False,
        "tooltip": {"trigger": "axis"},
        "legend": {"top": 0, "selected": hidden, "itemWidth": 14},
        "grid": {"top": 40, "bottom": 10, "left": 0, "right": 0},
        "xAxis": {"type": "category", "data": labels},
        "yAxis": {"type": "value", "min": 0, "max": 1},
        "series": series,
    }
    st.echarts_chart(chart, height=250, renderer="svg", alt="The metrics of each run")

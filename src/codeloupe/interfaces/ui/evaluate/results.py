"""One run, and two runs compared."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from codeloupe.app.evaluations import METRIC_TITLES, MIN_SCORE_CHANGE, CaseChange, format_start
from codeloupe.evaluation.model import Case, Outcome, Run, Summary
from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.clickable_table import clickable_table
from codeloupe.interfaces.ui.components.confirmation import confirm
from codeloupe.interfaces.ui.components.messages import show_error, show_note, show_warnings
from codeloupe.interfaces.ui.components.widgets import download, plain
from codeloupe.interfaces.ui.evaluate.case import show_case
from codeloupe.interfaces.ui.evaluate.figures import show_history, show_metrics
from codeloupe.interfaces.ui.session import workbench
from codeloupe.text.wording import counted

_RED, _AMBER, _GREY, _GREEN = "#dc2626", "#b45309", "#64748b", "#047857"
_OUTCOMES = {
    Outcome.FAILED: _RED,
    Outcome.MISSED: _AMBER,
    Outcome.UNLABELLED: _GREY,
    Outcome.PASSED: _GREEN,
}
_CHANGES = dict.fromkeys(CaseChange, _GREY) | {
    CaseChange.REGRESSED: _RED,
    CaseChange.IMPROVED: _GREEN,
}
_COLUMNS = ("ndcg_at_10", "faithfulness", "answer_relevancy")
_ROW_PIXELS, _ROWS_IN_VIEW = 35, 8


def show_results(runs: Sequence[Summary]) -> None:
    evaluations = workbench().evaluations
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = _pick("Run", runs, runs[0])
        download("CSV", lambda: evaluations.export_run(run), f"evaluation-{run.id}.csv")
        icon = ":material/delete:"
        confirm(
            "Delete", "Delete this run", run.id, lambda: evaluations.delete_run(run.id), icon=icon
        )
    _about(run)
    alike = [other for other in runs if other.sources == run.sources]
    if earlier := evaluations.baseline(run):
        _flag_regressions(evaluations.get_run(earlier.id), run)
    show_metrics(run.metrics)
    st.caption(f"{counted(len(alike), 'run')} on these sources")
    if len(alike) > 1:
        show_history(alike)
    cases = sorted(run.cases, key=lambda case: list(_OUTCOMES).index(case.outcome))
    score = st.column_config.NumberColumn(format="%.2f")
    config = {"Outcome": _tags(_OUTCOMES), **{METRIC_TITLES[name]: score for name in _COLUMNS}}
    at = _table([_cells(case) for case in cases], config, f"cases-{run.id}")
    with st.container(border=True):
        show_case(cases[at], f"{run.id}-{at}")


def show_comparison(runs: Sequence[Summary]) -> None:
    if len(runs) < 2:
        show_note("Run this set again, after a change of model, settings or source, to compare.")
        return
    evaluations = workbench().evaluations
    with st.container(horizontal=True):
        before = _pick("Before", runs, evaluations.baseline(runs[0]) or runs[1])
        after = _pick("After", runs, runs[0])
    found = evaluations.compare(before, after)
    unmeasured = found.count(CaseChange.UNMEASURED)
    st.markdown(
        f":red-badge[{found.count(CaseChange.REGRESSED):,} regressed] "
        f":green-badge[{found.count(CaseChange.IMPROVED):,} improved] "
        f":gray-badge[{found.count(CaseChange.SAME):,} the same]"
        + f" :orange-badge[{unmeasured:,} not measured by both]"
        * bool(unmeasured),
        help="A question is flagged when its outcome changes, or a score moves by "
        f"{MIN_SCORE_CHANGE}.",
    )
    about = [f"Figures are for the {counted(found.shared, 'question')} that both runs measured."]
    for title, facts in (("Before", found.setup_before), ("After", found.setup_after)):
        about += [f"{title}: {', '.join(facts)}."] if facts else []
    plain("\n".join(about), "muted")
    show_metrics(found.after, found.before)
    rows = [{"Change": [p.change], "Question": p.question, "Why": p.why} for p in found.pairs]
    at = _table(rows, {"Change": _tags(_CHANGES)}, f"pairs-{before.id}-{after.id}")
    pair = found.pairs[at]
    if pair.why:
        plain(f"{pair.change.capitalize()}: {pair.why}")
    for title, run, case in (("After", after, pair.after), ("Before", before, pair.before)):
        if case:
            with st.container(border=True):
                st.caption(title)
                show_case(case, f"{title}-{run.id}-{at}")


def _pick(label: str, runs: Sequence[Summary], default: Summary) -> Run:
    names = {
        run.id: f"#{len(runs) - at} · {format_start(run)} · {run.model or 'no model'}"
        for at, run in enumerate(runs)
    }
    key = f"run-{label}"
    if st.session_state.get(f"{key}-among", names) != names:  # a run has ended, or was deleted
        address.put(key, default.id)
        address.put("evaluated-row", 0)
    st.session_state[f"{key}-among"] = names
    address.bind_name(key, label.lower(), list(names), "run", default.id)
    st.selectbox(label, names, format_func=names.__getitem__, key=key, persist_state="session")
    return workbench().evaluations.get_run(st.session_state[key])


def _about(run: Run) -> None:
    facts = [", ".join([counted(run.questions, "question"), *run.origins]), ", ".join(run.sources)]
    facts.append(f"answered by {run.model}" if run.model else "quoted answers")
    if run.judge:
        facts.append(f"judged by {run.judge} for {counted(run.judge_tokens, 'token')}")
    plain(" · ".join(facts), "muted")
    if run.failed:
        measured = run.questions - run.failed
        rest = f" The figures are for the other {measured:,}." if measured else ""
        show_error(f"{run.failed:,} of {run.questions:,} could not be measured.{rest}")
    show_warnings(run.notices)


def _flag_regressions(before: Run, after: Run) -> None:
    if regressed := workbench().evaluations.compare(before, after).count(CaseChange.REGRESSED):
        st.warning(
            f"{counted(regressed, 'question')} regressed since the run of "
            f"{format_start(before)}. See Compare.",
            icon=":material/trending_down:",
        )


def _cells(case: Case) -> dict[str, object]:
    scores = {METRIC_TITLES[name]: getattr(case.scores, name) for name in _COLUMNS}
    return {"Outcome": [case.outcome], "Question": case.question.text, **scores}


def _tags(colours: Mapping[Any, str]) -> Any:
    options = list(map(str, colours))
    return st.column_config.MultiselectColumn(options=options, color=[*colours.values()], width=100)


def _table(rows: Sequence[Mapping[str, object]], config: dict[str, Any], key: str) -> int:
    """Return the row that was clicked, or the first."""
    address.bind_choice("evaluated-row", "row", range(len(rows)), 0)
    clickable_table(
        rows,
        lambda row: address.put("evaluated-row", row),
        key=key,
        placeholder="–",
        row_pixels=_ROW_PIXELS,
        rows_in_view=_ROWS_IN_VIEW,
        column_config={"Question": st.column_config.TextColumn(width=370), **config},
    )
    st.caption("Click a question to see its trace.")
    return int(st.session_state["evaluated-row"])

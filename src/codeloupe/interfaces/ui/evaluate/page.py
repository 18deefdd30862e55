"""Evaluate: measure answers on a golden set."""

import streamlit as st

from codeloupe.evaluation.golden_sets import SHIPPED
from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.code_source import own_first
from codeloupe.interfaces.ui.components.messages import show_note
from codeloupe.interfaces.ui.components.page_end import end_page
from codeloupe.interfaces.ui.components.welcome import welcome_unless_ready
from codeloupe.interfaces.ui.evaluate import results, run_controls, sets
from codeloupe.interfaces.ui.session import services

VIEWS = RESULTS, COMPARE, QUESTIONS = "Results", "Compare", "Questions"
OF_A_SET = ("sources", "run", "before", "after", "row")
INTRODUCTION = (
    "A golden set is a list of questions, each with the place where its answer is. Running it "
    "shows how well search and answers work on your sources, and what a change made worse."
)


@st.cache_data(show_spinner=False, max_entries=50)
def sources_of(name: str, changed_with: object) -> list[str]:
    return services().evaluator.sources_of(services().evaluator.shelf.get(name))


@st.cache_data(show_spinner=False, max_entries=50)
def usual_sources(name: str, changed_with: object) -> list[str]:
    return services().evaluator.usual_sources(services().evaluator.shelf.get(name))


welcome_unless_ready()
evaluator = services().evaluator
records = [record for record in own_first() if record.passages]
sources, indexes = [r.name for r in records], [r.generation for r in records]
runnable = [*evaluator.shelf.saved(), *(name for name in SHIPPED if sources_of(name, indexes))]
every_run = evaluator.history.all()
names = list(dict.fromkeys([*runnable, *(run.golden for run in every_run)]))
if made := st.session_state.pop("made-golden", None):
    address.drop(*OF_A_SET)
    address.put("golden", made)
    address.put("evaluate-view", QUESTIONS)
if not address.bind_name("golden", "set", names, "golden set"):
    address.drop(*OF_A_SET)

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Evaluate", anchor=False)
    name = st.selectbox(
        "Golden set",
        names,
        key="golden",
        on_change=st.query_params.clear,
        width=260,
        placeholder="None yet",
        persist_state="session",
    )
    if st.button("Draft", icon=":material/edit_note:", disabled=not sources):
        sets.draft(sources)
    if st.button("Import", icon=":material/upload:"):
        sets.import_file()
golden = evaluator.shelf.get(name) if name in runnable else None
if golden:
    changed_with = (indexes, hash(golden), [run.id for run in every_run])
    run_controls.show_start(golden, sources, usual_sources(name, changed_with))
run_controls.show_progress()
if name is None:
    st.markdown(f"{INTRODUCTION} Draft one, import a file, or save questions from Ask.")
    end_page()

address.bind_choice("evaluate-view", "view", VIEWS, RESULTS)
view = st.segmented_control(
    "View",
    VIEWS,
    required=True,
    key="evaluate-view",
    label_visibility="collapsed",
)
runs = [run for run in evaluator.history.all() if run.golden == name]
if view == COMPARE:
    results.show_comparison(runs)
elif view == RESULTS and runs:
    results.show_results(runs)
elif golden is None:
    show_note("This set is not saved here: it was a file, a passing draft, or it was deleted.")
else:
    if view == RESULTS:
        st.markdown(f"{INTRODUCTION} This one has not been run yet.")
    sets.show_questions(golden)

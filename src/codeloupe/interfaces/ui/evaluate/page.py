"""Evaluate: measure answers on a golden set."""

import streamlit as st

from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.messages import show_note
from codeloupe.interfaces.ui.components.page_end import end_page
from codeloupe.interfaces.ui.components.welcome import welcome_unless_ready
from codeloupe.interfaces.ui.evaluate import results, run_controls, sets
from codeloupe.interfaces.ui.session import workbench

VIEWS = RESULTS, COMPARE, QUESTIONS = "Results", "Compare", "Questions"
OF_A_SET = ("sources", "run", "before", "after", "row")
INTRODUCTION = (
    "A golden set is a list of questions, each with the place where its answer is. Running it "
    "shows how well search and answers work on your sources, and what a change made worse."
)

welcome_unless_ready()
evaluations = workbench().evaluations
sources, runnable = evaluations.sources(), evaluations.sets()
names = list(dict.fromkeys([*runnable, *(run.golden for run in evaluations.history())]))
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
golden = evaluations.get_set(name) if name in runnable else None
if golden:
    run_controls.show_start(golden, sources, evaluations.usual_sources(name))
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
runs = [run for run in evaluations.history() if run.golden == name]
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

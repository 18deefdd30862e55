"""Key facts of a solicitation: dates, budget, term, criteria and what to submit."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codeloupe.interfaces.ui.components.messages import show_note, showing_errors
from codeloupe.interfaces.ui.components.paging import paged
from codeloupe.interfaces.ui.components.widgets import literal, plain
from codeloupe.interfaces.ui.requirements.shared import line, places_of, warn_of_unread
from codeloupe.interfaces.ui.session import workbench
from codeloupe.requirements.bids.model import Progress
from codeloupe.requirements.model import Requirement
from codeloupe.requirements.rfp.model import BUDGET, DUE, TERM, Fact, FactKind, current


def show(target: str) -> None:
    documents = workbench().documents
    with st.spinner("Reading the document"):
        facts, checklist = documents.key_facts(target), documents.checklist(target)
    warn_of_unread(target)
    if not (facts or checklist.contents or checklist.rules):
        show_note(
            f"No dates, budget, term, criteria or submission rules were found in {target}. "
            "Choose a document that is a solicitation, such as an RFP."
        )
        return
    cards = zip(st.columns(3, border=True), (DUE, BUDGET, TERM), strict=True)
    headline = [_card(column, label, facts) for column, label in cards]
    rest = [fact for fact in facts if fact not in headline]
    left, right = st.columns(2, gap="large")
    with left:
        _facts("Dates", [fact for fact in facts if fact.kind is FactKind.DATE])
        if others := [fact for fact in rest if fact.kind in (FactKind.BUDGET, FactKind.TERM)]:
            _facts("More on budget and term", others)
    with right:
        _facts("Evaluation criteria", [fact for fact in facts if fact.kind is FactKind.CRITERION])
    left, right = st.columns(2, gap="large")
    with left:
        _checklist("What to submit", checklist.contents, target)
    with right:
        _checklist("How to submit it", checklist.rules, target)


def _card(column: DeltaGenerator, label: str, facts: Sequence[Fact]) -> Fact | None:
    stated = current(facts, label)
    with column, st.container(gap="xsmall"):
        plain(label, "muted")
        if not stated:
            plain("Not found", "title")
            return None
        plain(stated[0].value, "title")
        with line():
            places_of([stated[0].place], f"card-{label}")
            if len(stated) > 1:
                plain(f"{len(stated) - 1:,} more below", "muted")
    return stated[0]


def _facts(title: str, facts: Sequence[Fact]) -> None:
    st.header(title, anchor=False)
    with st.container(gap="xsmall"):
        for key, fact in paged(facts, title):
            with line():
                plain(fact.text, "superseded" if fact.superseded else "")
                if fact.superseded:
                    st.badge("amended", color="orange")
                places_of([fact.place], key)
        if not facts:
            st.caption("None found.")


def _checklist(title: str, items: Sequence[Requirement], target: str) -> None:
    bids = workbench().bids
    done = bids.ticked(target)

    def toggle(item_id: str) -> None:
        status = Progress.NOT_STARTED if item_id in done else Progress.DONE
        with showing_errors():
            bids.assign(target, item_id, status=status)

    st.header(title, anchor=False)
    with st.container(gap="xsmall"):
        for key, item in paged(items, title):
            with line():
                tick = f"rfp-done-{target}-{item.id}"
                label = literal(f"{item.name} is done")
                st.session_state[tick] = item.id in done
                st.checkbox(
                    label, key=tick, on_change=toggle, args=(item.id,), label_visibility="collapsed"
                )
                plain(item.statement)
                places_of(item.places[:1], key)
        if not items:
            st.caption("None found.")

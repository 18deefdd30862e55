"""History in Explore: the commits of a definition or a file, and a search of all commits."""

from collections.abc import Sequence

import streamlit as st

from codeloupe.app.lookups import authors_line, name_change, renames
from codeloupe.graph.model import path_of
from codeloupe.history.model import Commit, Coverage, NameChange
from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.messages import showing_errors
from codeloupe.interfaces.ui.components.paging import paged
from codeloupe.interfaces.ui.components.widgets import description, plain, row
from codeloupe.interfaces.ui.session import workbench

_DEFINITION, _FILE = "This definition", "Whole file"


def symbol_history(source: str, symbol_id: str, is_definition: bool) -> None:
    target = path_of(symbol_id)
    if is_definition:
        address.bind_choice("history-of", "of", (_DEFINITION, _FILE), _DEFINITION)
        chosen = st.segmented_control(
            "History of",
            (_DEFINITION, _FILE),
            required=True,
            key="history-of",
            label_visibility="collapsed",
        )
        target = target if chosen == _FILE else symbol_id
    _history(source, target)


def source_history(source: str) -> None:
    address.bind_text("history-query", "commits")
    address.bind_text("history-target", "history", private=False)
    left, right = st.columns(2)
    query = left.text_input(
        "Search the commits", key="history-query", placeholder="Why was retry_later removed?"
    ).strip()
    target = right.text_input(
        "Or list those of a file, folder or definition", key="history-target", disabled=bool(query)
    )
    if not query:
        _history(source, target.strip())
        return
    with st.spinner("Searching the commits"):
        found = workbench().history.search(source, query)
    _notices(source, found.coverage, found.notices)
    for hit in found.hits:
        _commit(hit.commit, hit.names)
    if not found.hits and found.coverage in (Coverage.WHOLE, Coverage.PARTIAL):
        st.caption("No commit matches.")


def _history(source: str, target: str) -> None:
    with st.spinner("Reading the history"):
        history = workbench().history.of(source, target)
    _notices(source, history.coverage, history.notices)
    if history.commits:
        plain(authors_line(history), "muted")
    for _, commit in paged(history.commits, "commits"):
        _commit(commit)


def _notices(source: str, coverage: Coverage, notices: Sequence[str]) -> None:
    if coverage is not Coverage.NOT_FETCHED:
        for notice in notices:
            description(notice)
        return
    st.caption("A git URL is indexed without its history. Fetching it downloads every commit.")
    if st.button("Fetch the history", type="primary"):
        with showing_errors(), st.spinner("Fetching the history"):
            workbench().history.fetch(source)
            st.rerun()


def _commit(commit: Commit, names: Sequence[NameChange] = ()) -> None:
    with st.container(border=True, gap="xxsmall"):
        description(commit.subject, subject=commit.label)
        with row():
            facts = [commit.day, commit.author, *renames(commit), *map(name_change, names)]
            plain(" · ".join(facts), "muted")
        if commit.body:
            with st.expander("The whole message", type="compact"):
                st.code(commit.body, language=None, wrap_lines=True)

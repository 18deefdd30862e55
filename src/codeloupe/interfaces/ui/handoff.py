"""Carrying something from one page to another."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.code_source import choose_source


@dataclass(frozen=True)
class PlanRequest:
    request: str
    source: str


def ask_about(question: str, sources: Sequence[str]) -> None:
    """Open Ask, which answers the question from these sources."""
    st.session_state.asked_elsewhere = (question, list(sources))
    st.switch_page("ask/page.py")


def take_question() -> tuple[str, list[str]] | None:
    return st.session_state.pop("asked_elsewhere", None)  # type: ignore[no-any-return]


def plan_this(request: str, source: str) -> None:
    """Open Plan with its form filled in."""
    st.session_state.planned_elsewhere = PlanRequest(request, source)
    st.switch_page("plan/page.py")


def take_plan_request() -> PlanRequest | None:
    return st.session_state.pop("planned_elsewhere", None)  # type: ignore[no-any-return]


def show_on_map(source: str) -> None:
    choose_source(source)
    st.switch_page("map/page.py")


def show_flow(source: str, endpoint: str) -> None:
    choose_source(source)
    open_flow(endpoint)


def open_flow(endpoint: str) -> None:
    """Of the source that is chosen already, whose widget may have been drawn."""
    for key in "inventory-words", "inventory-contexts", "inventory-tab", "inventory-item":
        st.session_state.pop(key, None)
    st.switch_page("inventory/page.py", query_params={"item": endpoint})


def open_requirement(document: str, source: str, requirement_id: str) -> None:
    address.put("traced-document", document)
    address.put("traced-source", source)
    address.put("requirements-view", "Matrix")
    st.switch_page("requirements/page.py", query_params={"requirement": requirement_id})

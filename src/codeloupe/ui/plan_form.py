"""The request for a new plan."""

import streamlit as st

from codeloupe.llm.providers import destination
from codeloupe.reading.text import decode
from codeloupe.settings import Provider
from codeloupe.ui.plan_parts import act, open_plan
from codeloupe.ui.provider_offer import offer_found_keys
from codeloupe.ui.session import services
from codeloupe.ui.widgets import literal


def fill_form(request: str, source: str, design: str = "") -> None:
    st.session_state.update({"plan-request": request, "plan-source": source, "plan-design": design})
    open_plan("")


def request_form() -> None:
    st.title("Plan a change")
    indexed = [source for source in services().ingestor.sources() if source.files]
    with_code = [source for source in indexed if source.symbols]
    names = [source.name for source in sorted(with_code, key=lambda s: s.kind == "sample")]
    if not names:
        st.info("No source has code in it yet. Add a repository in Sources, or load the samples.")
        return
    settings = services().settings()
    if settings.provider is Provider.NONE:
        st.caption(
            "You get the files and definitions to change, their callers, the tests to run and "
            "ordered steps. Writing the code needs a model, which you can choose in Settings."
        )
        offer_found_keys()
    else:
        st.caption(literal(f"Code is written in a copy of the source. {destination(settings)}"))
    if st.session_state.get("plan-source") not in names:
        st.session_state["plan-source"] = names[0]
    source = st.selectbox("Source", names, key="plan-source", width=360, persist_state="session")
    request = st.text_area(
        "A feature request, a bug report or a requirement",
        key="plan-request",
        height=180,
        placeholder="Names, error messages and stack traces all help to find the place.",
        persist_state="session",
    )
    with st.expander("Design document (optional)", bool(st.session_state.get("plan-design"))):
        typed = st.text_area(
            "A design that is good enough is used unchanged",
            key="plan-design",
            height=160,
            persist_state="session",
        )
        file = st.file_uploader("Or take it from a file", type=["md", "markdown", "txt", "rst"])

    def start() -> None:
        design = "\n\n".join(filter(None, (typed, decode(file.getvalue()) if file else "")))
        open_plan(services().planner.plan(request, source, design, wait=False).id)
        for key in ("plan-request", "plan-design"):
            del st.session_state[key]

    if st.button("Plan", type="primary", icon=":material/route:"):
        act(start)

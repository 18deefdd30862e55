"""A Mermaid flowchart, with its text to download."""

import streamlit as st

# Mermaid would break a long name in the middle of a word.
_UNWRAPPED = "---\nconfig: {flowchart: {wrappingWidth: 600, nodeSpacing: 16, padding: 8}}\n---\n"


def show_diagram(mermaid: str, key: str) -> None:
    with st.container(border=True, gap=None, horizontal_alignment="right"):
        st.mermaid_chart(_UNWRAPPED + mermaid, alt="Call diagram")
        mermaid_download(mermaid, key)


def mermaid_download(mermaid: str, key: str) -> None:
    st.download_button(
        "Mermaid",
        mermaid,
        "calls.mmd",
        key=f"diagram-{key}",
        type="tertiary",
        icon=":material/download:",
        on_click="ignore",
    )

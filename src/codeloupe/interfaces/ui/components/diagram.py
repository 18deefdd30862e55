"""A Mermaid diagram, with its text to download."""

import streamlit as st

# Mermaid would break a long name in the middle of a word.
_UNWRAPPED = """---
config:
  flowchart: {wrappingWidth: 600, nodeSpacing: 16, padding: 8}
  sequence: {actorMargin: 14, width: 90, height: 40, messageMargin: 24, mirrorActors: false}
---
"""


def show_diagram(mermaid: str, key: str, subject: str = "calls") -> None:
    with st.container(border=True, gap=None, horizontal_alignment="right"):
        st.mermaid_chart(_UNWRAPPED + mermaid, alt=f"Diagram of the {subject}")
        mermaid_download(mermaid, key, subject)


def mermaid_download(mermaid: str, key: str, subject: str = "calls") -> None:
    st.download_button(
        "Mermaid",
        mermaid,
        f"{subject}.mmd",
        key=f"diagram-{key}",
        type="tertiary",
        icon=":material/download:",
        on_click="ignore",
    )

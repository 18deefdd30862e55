"""One sentence's verdict: a small mark that opens to give the reason."""

import streamlit as st

from codeloupe.grounding.sentences import Sentence, Verdict
from codeloupe.ui.widgets import statement

ICONS = {
    Verdict.SUPPORTED: ":material/check_circle:",
    Verdict.UNSUPPORTED: ":material/cancel:",
    Verdict.NOT_CHECKED: ":material/help:",
}
COLOURS = {Verdict.SUPPORTED: "green", Verdict.UNSUPPORTED: "red", Verdict.NOT_CHECKED: "gray"}


def verdict_mark(sentence: Sentence, key: str) -> None:
    """The verdict is a word as well as a colour. Opening it does not run the page again."""
    verdict = sentence.verdict
    label = f":{COLOURS[verdict]}[{ICONS[verdict]} {verdict}]"
    with st.popover(label, type="tertiary", key=f"verdict-{key}"):
        statement(as_a_sentence(sentence.reason or verdict))


def as_a_sentence(reason: str) -> str:
    return reason[:1].upper() + reason[1:] + ("" if reason.endswith((".", "”")) else ".")

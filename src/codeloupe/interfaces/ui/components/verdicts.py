"""Shows a sentence's verdict as a small label that opens to give the reason."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codeloupe.app.checks import presentation
from codeloupe.interfaces.ui.components.widgets import statement
from codeloupe.verification.model import CheckedBy, Sentence, Verdict

ICONS = {
    Verdict.SUPPORTED: ":material/check_circle:",
    Verdict.UNCONFIRMED: ":material/help:",
    Verdict.UNSUPPORTED: ":material/cancel:",
    Verdict.NOT_CHECKED: ":material/do_not_disturb_on:",
}
_COLOURS = {
    Verdict.SUPPORTED: "green",
    Verdict.UNCONFIRMED: "orange",
    Verdict.UNSUPPORTED: "red",
    Verdict.NOT_CHECKED: "gray",
}
VERDICT_PIXELS = 130


def verdict_mark(sentence: Sentence, key: str) -> None:
    """The verdict is a word as well as a colour. Opening it does not run the page again."""
    with st.popover(verdict_label(sentence.verdict), type="tertiary", key=f"verdict-{key}"):
        statement(explanation(sentence) or _as_a_sentence(sentence.verdict))


def verdict_label(verdict: Verdict, before: str = "") -> str:
    return f":{_COLOURS[verdict]}[{ICONS[verdict]} {before}{verdict}]"


def verdict_row(key: str) -> DeltaGenerator:
    """A container for a verdict with its sentence beside it."""
    return st.container(horizontal=True, wrap=False, key=f"checked-{key}")


def explanation(sentence: Sentence) -> str:
    """What checked a sentence, and the reason for its verdict."""
    adds_nothing = sentence.checked_by is CheckedBy.SOURCE or not sentence.reason
    reason = "" if adds_nothing else _as_a_sentence(sentence.reason)
    return f"{presentation.describe_checker(sentence)} {reason}".strip()


def _as_a_sentence(reason: str) -> str:
    return reason[:1].upper() + reason[1:] + ("" if reason.endswith((".", "”")) else ".")

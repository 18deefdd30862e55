"""A verification: the tally, then each sentence with its verdict and its evidence."""

from collections import Counter

import streamlit as st

from codeloupe.grounding.checker import Verification
from codeloupe.grounding.sentences import Form, Sentence, Verdict
from codeloupe.ui.messages import show_warnings
from codeloupe.ui.verdicts import COLOURS, ICONS, as_a_sentence, verdict_mark
from codeloupe.ui.viewer import citation_buttons
from codeloupe.ui.widgets import statement
from codeloupe.wording import counted

_ALL = "all"
_PAGE_SIZE = 40


@st.fragment
def show_verification(verification: Verification, key: str) -> None:
    tally = Counter(sentence.verdict for sentence in verification.sentences)
    _summary(verification, tally)
    show_warnings(verification.notices)
    if not verification.sentences:
        return
    labels: dict[str, str] = {_ALL: f"All {len(verification.sentences)}"}
    for verdict in filter(tally.__contains__, Verdict):
        labels[verdict] = f":{COLOURS[verdict]}[{ICONS[verdict]}] {tally[verdict]} {verdict}"
    wanted = st.segmented_control(
        "Show",
        labels,
        format_func=labels.__getitem__,
        default=_ALL,
        required=True,
        key=f"check-filter-{key}",
        label_visibility="collapsed",
    )
    listed = [(n, s) for n, s in enumerate(verification.sentences) if wanted in (_ALL, s.verdict)]
    first = _page_start(len(listed), f"{key}-{wanted}")
    with st.container(gap=None):
        for number, sentence in listed[first : first + _PAGE_SIZE]:
            _row(sentence, f"{key}-{number}")


def _summary(verification: Verification, tally: Counter[Verdict]) -> None:
    failed, unchecked = tally[Verdict.UNSUPPORTED], tally[Verdict.NOT_CHECKED]
    rest = f" {unchecked:,} could not be checked." if unchecked else ""
    if failed:
        total = counted(len(verification.sentences), "sentence")
        text = f"**The sources do not support {failed:,} of {total}.**{rest}"
        st.error(text, icon=ICONS[Verdict.UNSUPPORTED])
    elif verification.supported:
        text = f"**{counted(tally[Verdict.SUPPORTED], 'sentence')} passed every check.**{rest}"
        (st.info if unchecked else st.success)(text, icon=ICONS[Verdict.SUPPORTED])
    else:
        text = "**Nothing here could be checked.** Paste statements about the sources."
        st.warning(text, icon=ICONS[Verdict.NOT_CHECKED])


def _page_start(count: int, key: str) -> int:
    if count <= _PAGE_SIZE:
        return 0
    return st.selectbox(
        "Sentences shown",
        range(0, count, _PAGE_SIZE),
        format_func=lambda first: f"{first + 1}–{min(count, first + _PAGE_SIZE)} of {count}",
        key=f"check-page-{key}",
        label_visibility="collapsed",
        width=200,
    )


def _row(sentence: Sentence, key: str) -> None:
    with st.container(horizontal=True, wrap=False, key=f"checked-{key}"):
        with st.container(width=140):
            verdict_mark(sentence, key)
        with st.container(gap="xsmall"):
            if sentence.form is Form.CODE:
                st.code(sentence.text, language=None)
            else:
                statement(sentence.text, "" if sentence.form is Form.ITEM else sentence.form)
            if sentence.verdict is Verdict.UNSUPPORTED:
                statement(as_a_sentence(sentence.reason), "reason")
            if sentence.citations:
                with st.container(horizontal=True, gap="xsmall"):
                    citation_buttons(sentence.citations, f"check-{key}")

"""Shows a verification: a summary, then each sentence with its verdict and its evidence."""

from collections import Counter

import streamlit as st

from codeloupe.interfaces.ui.components.outdated import offer_update
from codeloupe.interfaces.ui.components.paging import paged
from codeloupe.interfaces.ui.components.verdicts import (
    ICONS,
    VERDICT_PIXELS,
    explanation,
    verdict_label,
    verdict_mark,
    verdict_row,
)
from codeloupe.interfaces.ui.components.viewer import citation_row
from codeloupe.interfaces.ui.components.widgets import statement
from codeloupe.text.wording import counted
from codeloupe.verification.model import Form, Sentence, Verdict, Verification

_ALL = "all"


@st.fragment
def show_sentences(verification: Verification, key: str) -> None:
    tally = Counter(sentence.verdict for sentence in verification.sentences)
    if offer_update(verification.outdated, key, verification.notices):
        st.toast("The index is up to date. Press Check again.")
        st.rerun()
    if not verification.sentences:
        return
    labels: dict[str, str] = {_ALL: f"All {len(verification.sentences)}"}
    for verdict in Verdict:
        labels[verdict] = verdict_label(verdict, f"{tally[verdict]} ")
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
    if not listed:
        st.caption(f"No sentence is {wanted}.")
    with st.container(gap=None):
        for _, (number, sentence) in paged(listed, f"sentences-{key}-{wanted}"):
            _row(sentence, f"{key}-{number}")


def show_summary(verification: Verification) -> None:
    """It is green only if the meaning of every sentence was confirmed."""
    tally = Counter(sentence.verdict for sentence in verification.sentences)
    failed, unchecked = tally[Verdict.UNSUPPORTED], tally[Verdict.NOT_CHECKED]
    unconfirmed, total = tally[Verdict.UNCONFIRMED], counted(tally.total(), "sentence")
    rest = f" {unchecked:,} could not be checked." if unchecked else ""
    if failed:
        doubt = f" The meaning of {unconfirmed:,} more is unconfirmed." if unconfirmed else ""
        text = f"**The sources do not support {failed:,} of {total}.**{doubt}{rest}"
        st.error(text, icon=ICONS[Verdict.UNSUPPORTED])
    elif unconfirmed:
        text = (
            f"**The meaning of {unconfirmed:,} of {total} is unconfirmed.** No check failed, but "
            f"a sentence with the right names can still be false.{rest}"
        )
        st.warning(text, icon=ICONS[Verdict.UNCONFIRMED])
    elif verification.supported:
        text = f"**The sources support {tally[Verdict.SUPPORTED]:,} of {total}.**{rest}"
        (st.info if unchecked else st.success)(text, icon=ICONS[Verdict.SUPPORTED])
    else:
        text = "**Nothing here could be checked.** Paste statements about the sources."
        st.warning(text, icon=ICONS[Verdict.NOT_CHECKED])


def _row(sentence: Sentence, key: str) -> None:
    with verdict_row(key):
        with st.container(width=VERDICT_PIXELS):
            verdict_mark(sentence, key)
        with st.container(gap="xsmall"):
            if sentence.form is Form.CODE:
                st.code(sentence.text, language=None)
            else:
                statement(sentence.text, "" if sentence.form is Form.ITEM else sentence.form)
            if sentence.verdict is Verdict.UNSUPPORTED:
                statement(explanation(sentence), "reason")
            elif sentence.is_kept or sentence.lacks_evidence:
                statement(explanation(sentence), "muted")
            citation_row(sentence.citations, f"check-{key}")

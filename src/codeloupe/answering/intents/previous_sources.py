"""Questions such as "Where did that come from?", which ask for the last answer's citations."""

import re
from dataclasses import replace

from codeloupe.answering.intents.request import Question, Request
from codeloupe.answering.model import Computed, Intent, by_file
from codeloupe.answering.state import State
from codeloupe.text.markdown import code_span
from codeloupe.verification.model import Form, computed

_PATTERN = re.compile(
    r"(?:(?:what|which) (?:sources?|files?|documents?|pages?|evidence) "
    r"(?:did you|(?:was|were|is) (?:that|this|it)|(?:was|were) (?:used|cited)$)(?: \w+){0,4}"
    r"|where did (?:you (?:get|find|read) (?:that|this|it)|(?:that|this|it) come from)(?: from)?"
    r"|(?:(?:what (?:are|were|is|was)|show(?: me)?|list|cite|give me) )?"
    r"(?:your |the )?(?:previous |last )?(?:sources|citations)(?: for (?:that|this|it))?"
    r"(?: (?:that )?you (?:used|cited))?(?: again)?)",
    re.IGNORECASE,
)


def recognise(question: Question) -> Request | None:
    if _PATTERN.fullmatch(question.bare):
        return Request(Intent.PREVIOUS_SOURCES, question.text)
    return None


def answer(state: State) -> State:
    if (previous := state.last_answered) is None:
        refusal = "This conversation has no earlier answer with sources. Ask a question first."
        return replace(state, refusal=refusal)
    sentences = tuple(
        computed(
            f"{code_span(file.path)} in {code_span(file.source)}",
            Form.ITEM,
            *file.places,
            reason="cited by the last answer",
        )
        for file in by_file(previous.citations)
    )
    listed = Computed(
        "The last answer rested on:", sentences, detail="Listed the last answer's sources."
    )
    # The next question follows on from the earlier answer, not from this list.
    request = replace(state.request, resolved=previous.resolved, subject=previous.subject)
    return replace(state, computed=listed, request=request)

"""Questions such as "Where did that come from?", which ask for the last answer's citations."""

from dataclasses import replace

from codeloupe.answering.intents.request import Question, Request
from codeloupe.answering.intents.selection import asks_only_for
from codeloupe.answering.model import Computed, Intent, Status, by_file
from codeloupe.answering.state import State
from codeloupe.quoting.model import Wants
from codeloupe.text.markdown import code_span
from codeloupe.verification.model import Form, computed


def recognise(question: Question) -> Request | None:
    if asks_only_for(replace(question, text=question.typed), Wants.SOURCES):
        return Request(Intent.PREVIOUS_SOURCES, question.text)
    return None


def answer(state: State) -> State:
    asked = replace(state.request, resolved=state.question)
    earlier = [turn for turn in state.history if turn.intent is not Intent.PREVIOUS_SOURCES]
    if not earlier:
        refusal = "This conversation has no earlier answer with sources. Ask a question first."
        return replace(state, refusal=refusal, request=asked)
    previous = earlier[-1]
    if previous.status is Status.DECLINED:
        refusal = "The last question was declined, so its reply used no sources."
        return replace(state, refusal=refusal, request=asked)
    sentences = tuple(
        computed(
            f"{code_span(file.path)} in {code_span(file.source)}",
            Form.ITEM,
            *file.places,
            reason="cited by the last answer",
        )
        for file in by_file(previous.citations)
    )
    lead = "The last answer rested on:" if sentences else "The last answer cited no file."
    listed = Computed(lead, sentences, detail="Listed the last answer's sources.")
    # The next question follows on from the earlier answer, not from this list.
    request = replace(state.request, resolved=previous.resolved, subject=previous.subject)
    return replace(state, computed=listed, request=request)

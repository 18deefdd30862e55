"""Questions such as "What is this about?": what a source is, its key facts and its parts."""

from codeloupe.answering.intents.ambiguous import ask_which_source
from codeloupe.answering.intents.document_summary import document_summary
from codeloupe.answering.intents.request import Question, Request
from codeloupe.answering.intents.selection import asks_only_for
from codeloupe.answering.model import Computed, Intent
from codeloupe.answering.state import State
from codeloupe.errors import CodeloupeError
from codeloupe.quoting.model import Wants
from codeloupe.storage.catalog import SourceKind, SourceRecord
from codeloupe.text.markdown import code_span

_CHANCE = 0.8
"""That a summary has what was asked for. It is an estimate."""


def recognise(question: Question) -> Request | None:
    if asks_only_for(question, Wants.SUMMARY) and not question.subject:
        return Request(Intent.OVERVIEW, question.text, source=question.named_source)
    return None


def answer(state: State) -> State:
    found = [r for r in state.records if r.passages and state.request.source in ("", r.name)]
    for is_likelier in (lambda r: r.kind is not SourceKind.SAMPLE, lambda r: r.symbols):
        found = list(filter(is_likelier, found)) or found
    if len(found) > 1:
        return ask_which_source(state, [r.name for r in found], "Give me an overview of {}")
    if not found:
        return state.search_instead("There is nothing to summarise. The text is searched.")
    try:
        computed = (_of_code if found[0].symbols else _of_documents)(state, found[0])
    except CodeloupeError as error:
        return state.search_instead("The map is not available. The text is searched.", str(error))
    if not computed.sentences:
        return state.search_instead("There is nothing to summarise. The text is searched.")
    return state.after(f"Summarised {found[0].name}.", computed=computed)


def _of_code(state: State, record: SourceRecord) -> Computed:
    summary = state.maps().summary(record.name)
    closing = f"From the map of {code_span(record.name)}. The Map page goes further down."
    return Computed(
        "",
        summary.sentences,
        summary.diagram,
        closing=f"{closing} {summary.legend}".strip(),
        chance=_CHANCE,
    )


def _of_documents(state: State, record: SourceRecord) -> Computed:
    return Computed("", document_summary(state, record), chance=_CHANCE, informs_model=True)

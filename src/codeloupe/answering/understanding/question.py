"""Reads a typed question in the light of the sources and the conversation."""

import re
from collections.abc import Sequence
from contextlib import suppress

from codeloupe.answering.intents.request import Question
from codeloupe.answering.state import State
from codeloupe.answering.understanding.classifier import Reading, classify, masked
from codeloupe.answering.understanding.clauses import topic_terms, with_subject
from codeloupe.answering.understanding.spelling import mended
from codeloupe.encoders.embedder import EMBEDDER, Embedder
from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.text.tokens import words
from codeloupe.tools.symbols import candidates

_QUESTION_TOKENS = 64
_READ = 600  # characters; of a pasted log, the question is at one end


def read_question(typed: str, state: State) -> Question:
    sources = [state.resources.store.generation(r) for r in state.records if r.passages]
    embedder = _embedder(state)
    text = mended(typed, sources, embedder)
    names = tuple(record.name for record in state.records)
    reading, subject = reading_of(text, embedder, names), ""
    previous = state.last_answered
    leans_back = reading.follows > 0.5 or not topic_terms(text)
    if previous and previous.subject and words(text) and len(text) <= _READ and leans_back:
        text, subject = with_subject(text, previous.subject, previous.resolved), previous.subject
    return Question(
        text, reading, typed, names, subject, lambda name: bool(candidates(sources, name))
    )


def reading_of(text: str, embedder: Embedder | None, sources: Sequence[str] = ()) -> Reading:
    read = text if len(text) <= _READ else f"{text[: _READ // 2]} {text[-_READ // 2 :]}"
    for said in filter(None, map(words, sources)):  # the classifier knows no source's name
        name = r"[\W_]".join(map(re.escape, said))
        read = re.sub(
            rf"(?<![\w`])(?<!the )(?<!this )(?<!an )(?<!a ){name}(?![\w`])", "the project", read
        )
    vector = embedder.embed([masked(read)], _QUESTION_TOKENS)[0] if embedder else None
    return classify(read, vector)


def _embedder(state: State) -> Embedder | None:
    if state.settings.embeddings:
        with suppress(ModelUnavailableError):
            return EMBEDDER.load()
    return None

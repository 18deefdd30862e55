"""Finds a message in code that says the opposite of a requirement.

Code that forbids something has all the words of a requirement that allows it. Entailment does not
work on code, but the error message of such code is prose.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from codeloupe.encoders.embedder import EMBEDDER
from codeloupe.encoders.entailment import ENTAILMENT
from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.evidence import Excerpt
from codeloupe.reading.filetypes import file_type
from codeloupe.requirements.tracing.code_index import ids_in
from codeloupe.requirements.tracing.overlap import found_in
from codeloupe.requirements.tracing.query import TraceQuery
from codeloupe.text.comments import string_literals

_MESSAGE_WORDS = range(4, 41)
_TOKENS = 64
_LEAST_COSINE = 0.6
"""The entailment model often calls unrelated sentences contradictory, so it is given none."""
_MESSAGES_READ = 2
_CONTRADICTED = 0.95
_ENTAILED = 0.5
_NOT = re.compile(r"(?i)(?<=\bcan)(?:not|'t)\b|n't\b| not\b")


class Message(NamedTuple):
    text: str
    place: Excerpt


def contradiction(query: TraceQuery, code: Sequence[Excerpt]) -> Message | None:
    """None too if a model cannot be loaded."""
    messages = {
        message.text: message
        for place in reversed(code)
        for message in _messages(place)
        if any(found_in(query.terms, ids_in(message.text)))
    }
    if not messages:
        return None
    with suppress(ModelUnavailableError):
        vectors = EMBEDDER.load().embed([query.text, *messages], _TOKENS)
        nearest = sorted(zip(vectors[1:] @ vectors[0], messages, strict=True), reverse=True)
        for cosine, text in nearest[:_MESSAGES_READ]:
            if cosine >= _LEAST_COSINE and _contradicts(text, query.text):
                return messages[text]
    return None


def _contradicts(message: str, requirement: str) -> bool:
    """Each must contradict the other, and the requirement must ask for the very thing denied.

    The last tells "may delete others" from "may delete itself", against "cannot delete itself".
    """
    classify = ENTAILMENT.load().classify
    denied, negations = _NOT.subn("", message)
    return (
        classify(message, requirement).contradiction >= _CONTRADICTED
        and classify(requirement, message).contradiction >= _CONTRADICTED
        and (negations != 1 or classify(requirement, denied).entailment >= _ENTAILED)
    )


def _messages(place: Excerpt) -> Iterator[Message]:
    for above, text in string_literals(place.text, file_type(place.path).name):
        if len(words := text.split()) in _MESSAGE_WORDS:
            line = place.start_line + above
            yield Message(" ".join(words), place.lines(line, line))

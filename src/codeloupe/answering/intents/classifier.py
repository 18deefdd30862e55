"""The routing table of intents, and the node that classifies a question by it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Flag, auto

from codeloupe.answering.intents import (
    ambiguous,
    calls,
    comparison,
    overview,
    previous_sources,
    rfp,
)
from codeloupe.answering.intents.request import REFERENCE, Question, Request, topic, topic_terms
from codeloupe.answering.model import Answer, Intent
from codeloupe.answering.state import State
from codeloupe.search.query import plain_query
from codeloupe.text.tokens import words

_CONTINUATION = re.compile(r"(?:and |but )?(?:what|how) about |and ", re.IGNORECASE)
_LONGEST_CLASSIFIED = 600  # characters; anything longer is searched for as it is
_MOST_TOPIC_WORDS = 3  # with more, "it" is the project and the question stands by itself


class Wording(Flag):
    """The forms of a question that are tried, in this order."""

    TYPED = auto()
    RESOLVED = auto()
    """With references to the last answer filled in."""
    BOTH = TYPED | RESOLVED


@dataclass(frozen=True)
class Route:
    wording: Wording
    recognise: Callable[[Question], Request | None]
    answer: Callable[[State], State] | None = None
    """Sets `computed` or `refusal`. If it sets neither, or is None, the sources are searched."""
    node: str = ""
    """The name of `answer` in traces and events. With none, it runs as part of classifying."""
    doing: str = ""


# The first route that recognises a question gets it. With none, the question is a search.
ROUTES = (
    Route(Wording.TYPED, previous_sources.recognise, previous_sources.answer),
    Route(Wording.BOTH, calls.recognise, calls.answer, "follow_calls", "Following calls"),
    Route(Wording.TYPED, rfp.recognise, rfp.answer, "analyse_rfp", "Analysing the RFP"),
    Route(Wording.TYPED, overview.recognise, overview.answer, "read_map", "Reading the map"),
    Route(Wording.RESOLVED, ambiguous.recognise, ambiguous.answer),
    Route(Wording.RESOLVED, comparison.recognise),
)


def classify(state: State) -> State:
    choices = state.history[-1].choices if state.history else ()
    question = ambiguous.chosen_question(state.question, choices)
    names = [record.name for record in state.records]
    request, route = understand(question, state.last_answered, names)
    read_as = f" Read as: {request.resolved}" if request.resolved != state.question else ""
    detail = f"Intent: {request.intent}.{read_as}"
    state = state.after(detail, request=request, intent_node=route.node if route else "")
    return route.answer(state) if route and route.answer and not route.node else state


def understand(
    text: str, previous: Answer | None, sources: Sequence[str] = ()
) -> tuple[Request, Route | None]:
    """What a question asks for, given the last answer, and the route that recognised it."""
    if len(text) > _LONGEST_CLASSIFIED:
        return Request(Intent.SEARCH, text), None
    typed = resolved = Question(text, tuple(sources))
    if previous and previous.subject and words(text):
        filled_in = _resolve(typed, previous)
        resolved = Question(filled_in, typed.sources, previous.subject if filled_in != text else "")
    for wording, question in ((Wording.TYPED, typed), (Wording.RESOLVED, resolved)):
        for route in ROUTES:
            if wording in route.wording and (request := route.recognise(question)):
                return request, route
    return Request(Intent.SEARCH, resolved.text, subject=resolved.subject), None


def _resolve(question: Question, previous: Answer) -> str:
    """Put the last answer's subject in place of a pronoun, or add its topic to a fragment."""
    bare = question.bare
    names_something = len(bare.split()) > 1 and bool(plain_query(bare).names)
    topic_words = sum(bool(topic_terms(word)) for word in words(bare))
    has_own_subject = names_something or topic_words > _MOST_TOPIC_WORDS
    stands_alone = has_own_subject and not comparison.is_comparison(question)
    if not stands_alone and (reference := REFERENCE.search(bare)):
        owner = "'s" if reference[0].lower() in ("its", "their") else ""
        return f"{bare[: reference.start()]}{previous.subject}{owner}{bare[reference.end() :]}?"
    if not topic_words or (_CONTINUATION.match(bare) and not stands_alone):
        return f"{bare} ({topic(previous.resolved)})?"
    return question.text

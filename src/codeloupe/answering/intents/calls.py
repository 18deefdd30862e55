"""Questions about callers, callees, call paths and impact, answered from the call graph."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from codeloupe.answering.findings import find_mentions
from codeloupe.answering.intents.call_answers import answer_from_graph
from codeloupe.answering.intents.request import Question, Request
from codeloupe.answering.model import Choice, Intent
from codeloupe.answering.quotations import mentions
from codeloupe.answering.state import State
from codeloupe.answering.understanding.clauses import topic_terms
from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Symbol
from codeloupe.quoting.model import Wants
from codeloupe.text.markdown import code_span
from codeloupe.text.tokens import STOP_WORDS, terms, words
from codeloupe.tools.symbols import CHOICES_LISTED, candidates

_INTENTS = {
    Wants.CALLERS: Intent.CALLERS,
    Wants.CALLEES: Intent.CALLEES,
    Wants.PATH: Intent.PATH,
    Wants.IMPACT: Intent.IMPACT,
}
_CANDIDATE = re.compile(r"`[^`]+`|[\w$][\w.:/$@-]*(?<![.:])(?:\(\))?")
_WRITTEN_AS_CODE = re.compile(r"[`_(]|\w[.:]+\w|[a-z][A-Z]")
_OTHER_WORDS = 1
_QUESTIONS = {
    Intent.CALLERS: "Who calls {}?",
    Intent.CALLEES: "What does {} call?",
    Intent.PATH: "How does {} reach {}?",
    Intent.IMPACT: "What breaks if {} changes?",
}


def recognise(question: Question) -> Request | None:
    """It must name code, and say little else: "who calls the customer" is no such question."""
    reading = question.reading
    if reading.wants not in _INTENTS or not reading.is_sure_of(*_INTENTS):
        return None
    own = [w for w in words(question.text) if topic_terms(w) - reading.kind_terms]
    # A table, a setting or a field is no definition.
    names = named_definitions(question) or _written_as_code(question.text) or tuple(own[:1])
    needed = 2 if reading.wants is Wants.PATH else 1
    rest = topic_terms(question.text) - reading.kind_terms - topic_terms(" ".join(names))
    is_plain = not _written_as_code(" ".join(names))
    if len(names) < needed or (is_plain and len(rest) > _OTHER_WORDS):
        return None
    return Request(
        _INTENTS[reading.wants],
        question.text,
        symbols=names[:needed],
        used_name=names[0].strip("`") if reading.wants is Wants.CALLERS else "",
        subject=question.subject,
    )


def named_definitions(question: Question) -> tuple[str, ...]:
    """The words that are names in the code. Those that are written as code come before others."""
    typed = [word for word in _CANDIDATE.findall(question.text) if word.lower() not in STOP_WORDS]
    plain = [word for word in typed if not question.reading.kind_terms.issuperset(terms(word))]

    def defined(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(
            name for name in names if question.is_defined(name.strip("`").partition("@")[0] or name)
        )

    as_code = _written_as_code(question.text)
    if question.reading.wants is Wants.PATH or not as_code:
        return defined(word for word in typed if word in as_code or word in plain)
    return defined(as_code)


def _written_as_code(text: str) -> tuple[str, ...]:
    return tuple(word for word in _CANDIDATE.findall(text) if _WRITTEN_AS_CODE.search(word))


def answer(state: State) -> State:
    request = state.request
    definitions = [_definitions(state, name) for name in request.symbols]
    if not all(definitions):
        return state.search_instead("No definition has that name, so the text is searched.")
    for position, found in enumerate(definitions):
        if len(found) > 1:
            return _ask_which(state, position, found)
    symbols = [found[0] for found in definitions]
    try:
        computed = answer_from_graph(
            request.intent, state.resources.graphs.of(symbols[0].source), symbols
        )
    except CodeloupeError as error:
        return state.search_instead("The call graph is not available.", str(error))
    if computed.is_empty and request.used_name and _is_mentioned(state):
        return state.search_instead("Nothing calls it, so other uses are searched for.")
    request = replace(request, subject=symbols[0].qualified)
    return state.after(
        computed.lead.replace("`", ""), *computed.notices, computed=computed, request=request
    )


def _is_mentioned(state: State) -> bool:
    name = state.request.used_name
    return bool(mentions(name, find_mentions(name, state.resources.searcher, state.records)))


def _definitions(state: State, typed: str) -> list[Symbol]:
    """`name@source` picks a source. A name from the last answer means the one it cited."""
    name, _, source = typed.strip("`").rpartition("@")
    records = [record for record in state.records if name and record.name == source]
    if not records:
        name, records = typed, list(state.records)
    generations = [state.resources.store.generation(r) for r in records if r.generation]
    found = candidates(generations, name)
    if not found and not state.request.used_name:
        with suppress(CodeloupeError):  # with no graph, the text is searched
            found = state.resources.graphs.items_named(name, generations)
    if name == state.request.subject and state.history:
        previous = state.history[-1]
        cited = [
            s
            for s in found
            if s.id in previous.resolved or any(map(s.overlaps, previous.citations))
        ]
        return cited or found
    return found


def _ask_which(state: State, position: int, found: list[Symbol]) -> State:
    request = state.request
    several_sources = len({symbol.source for symbol in found}) > 1
    choices = []
    for symbol in found[:CHOICES_LISTED]:
        names = list(request.symbols)
        names[position] = code_span(
            f"{symbol.id}@{symbol.source}" if several_sources else symbol.id
        )
        where = f"{symbol.source}: {symbol.path}" if several_sources else symbol.path
        choices.append(
            Choice(f"{symbol.qualified} in {where}", _QUESTIONS[request.intent].format(*names))
        )
    name = code_span(request.symbols[position].strip("`"))
    cut = f" Here are {CHOICES_LISTED}; name its class or file for another." * (
        len(found) > len(choices)
    )
    return state.after(
        f"{len(found)} definitions have that name.",
        request=replace(request, intent=Intent.AMBIGUOUS),
        refusal=f"{len(found)} definitions are called {name}. Which do you mean?{cut}",
        choices=tuple(choices),
        choices_from=frozenset(symbol.source for symbol in found[:CHOICES_LISTED]),
    )

"""Questions about callers, callees, call paths and impact, answered from the call graph."""

import re
from contextlib import suppress
from dataclasses import replace

from codeloupe.answering.intents.call_answers import answer_from_graph
from codeloupe.answering.intents.request import REFERENCE, Question, Request
from codeloupe.answering.model import Choice, Intent
from codeloupe.answering.state import State
from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Symbol
from codeloupe.text.markdown import code_span
from codeloupe.tools.symbols import CHOICES_LISTED, candidates

_OPENING = r"(?:(?:and|so|please|show|list|find|me|what|who|is|are|all|the) )*"
_SYMBOL = (
    r"(?:the )?(?:function |method |class )?(`[^`]+`|[\w.:/$@-]+)(?:\(\))?"
    r"(?: function| method| class)?"
)
# In these patterns, X stands for _SYMBOL.
_USES = (
    r"(?:who|what) (?:else )?(?:uses|references|imports) X",
    r"where (?:else )?(?:is|are) X (?:used|referenced|imported)",
    r"(?:usages?|uses) of X",
)
_PATTERNS = {
    Intent.CALLERS: (
        *_USES,
        r"(?:who|what|which \w+) (?:else )?(?:calls?|invokes?|is calling) X",
        r"(?:from )?where (?:else )?(?:is|are|does) X (?:get )?(?:called|invoked)(?: from)?",
        r"(?:callers|call sites) (?:of|for) X",
    ),
    Intent.CALLEES: (
        r"(?:what|who|which)(?: \w+)? (?:does|do) X (?:call|invoke)",
        r"(?:what|which \w+) (?:is|are) called (?:by|from) X",
        r"callees of X",
    ),
    Intent.PATH: (
        r"(?:how )?(?:does|do|can) X (?:reach|get to|lead to|(?:end up )?call(?:ing)?) X",
        r"(?:call )?(?:path|chain|route)s? (?:from|between) X (?:to|and) X",
    ),
    Intent.IMPACT: (
        r"what (?:\w+ ){1,3}(?:if|when) X (?:changes|changed|is changed|were changed|is removed)",
        r"what (?:\w+ ){1,3}(?:if|when) (?:i|we|you) (?:change|modify|remove|rename|delete) X",
        r"(?:impact|blast radius) of (?:changing |a change to |removing )?X",
        r"(?:who|what) depends on X",
    ),
}
_QUESTIONS = {
    Intent.CALLERS: "Who calls {}?",
    Intent.CALLEES: "What does {} call?",
    Intent.PATH: "How does {} reach {}?",
    Intent.IMPACT: "What breaks if {} changes?",
}


def recognise(question: Question) -> Request | None:
    for intent, patterns in _PATTERNS.items():
        for pattern in patterns:
            whole = _OPENING + pattern.replace("X", _SYMBOL)
            found = re.fullmatch(whole, question.bare, re.IGNORECASE)
            if found and not any(REFERENCE.fullmatch(name) for name in found.groups()):
                return Request(
                    intent,
                    question.text,
                    symbols=found.groups(),
                    used_name=found[1].strip("`") if pattern in _USES else "",
                    subject=question.subject,
                )
    return None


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
    if computed.is_empty and request.used_name:
        return state.search_instead("Nothing calls it, so other uses are searched for.")
    request = replace(request, subject=symbols[0].qualified)
    return state.after(
        computed.lead.replace("`", ""), *computed.notices, computed=computed, request=request
    )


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

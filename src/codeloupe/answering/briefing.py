"""Chooses what a model reads first: the computed facts, then the best evidence as whole units."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, zip_longest
from typing import TypeVar

from codeloupe.answering.model import Computed, Intent
from codeloupe.answering.state import State
from codeloupe.evidence import Excerpt
from codeloupe.llm.tokens import count_tokens
from codeloupe.quoting.code import values_used
from codeloupe.quoting.model import Piece, Ranked, Shape, Snippet, Wants
from codeloupe.storage.generation import Generation
from codeloupe.tools.facts import Facts, facts_of
from codeloupe.tools.symbols import FUNCTION_KINDS
from codeloupe.tools.value_readers import definitions_around
from codeloupe.verification.model import Form, Sentence

_Item = TypeVar("_Item")
_WHOLE_UNITS = 4  # the snippets after these are given as they are
_MOST_UNITS = 16
_LONGEST_FUNCTION = 80  # lines
_FUNCTIONS_OF_A_FLOW = 3
_HITS_KEPT = 2  # the search's own best, in case the re-ranker is wrong
_TOKENS_OF_A_LABEL = 30
_SHARE_OF_FACTS = 0.6
_POSSIBLE = 0.3


def briefing(state: State, room: int) -> list[Excerpt]:
    """The evidence, best first, in about so many tokens. The best is given even if it is longer."""
    facts = [_shortened(each, int(room * _SHARE_OF_FACTS)) for each in _facts(state)]
    chosen: list[Excerpt] = []
    for unit in _units(state):
        if any(known.contains(unit) for known in chosen):
            continue
        grown = _with(chosen, unit, state)
        if not chosen or (_tokens([*facts, *grown]) <= room and len(grown) <= _MOST_UNITS):
            chosen = grown
    return [*facts, *chosen]


def _facts(state: State) -> Iterator[Facts]:
    names = ", ".join(record.name for record in state.named_records)
    if found := state.computed:
        title = f"{state.request.intent}, chosen by the words of the question"
        yield facts_of(names, title, _lines_of(found))
    ranked = (one.snippet for finding in state.findings for one in finding.ranked[:_MOST_UNITS])
    if commands := [snippet for snippet in ranked if snippet.shape is Shape.COMMAND]:
        lines = ((" runs ".join(f"`{p.text}`" for p in c.pieces), [c.place]) for c in commands)
        yield facts_of(names, "commands", lines)


def _lines_of(found: Computed) -> Iterator[tuple[str, Sequence[Excerpt]]]:
    steps = any(sentence.form is Form.STEP for sentence in found.sentences)
    yield found.lead, ()
    yield found.closing, ()
    if table := found.table:
        yield " | ".join((table.corner, *table.sides)), ()
        for row in table.rows:
            cells = (" ".join(sentence.text for sentence in cell) for cell in row.cells)
            places = [place for cell in row.cells for s in cell for place in s.citations]
            yield " | ".join((row.aspect, *cells)).replace("`", ""), places
    for number, sentence in enumerate(found.sentences, 1):
        yield f"{number}. " * steps + sentence.text, sentence.citations


def _shortened(facts: Facts, room: int) -> Facts:
    lines = list(zip(facts.text.split("\n"), facts.places, strict=False))
    kept = len(lines)
    while kept > 1 and count_tokens("\n".join(line for line, _ in lines[:kept])) > room:
        kept -= 1
    rest = f"({len(lines) - kept} more lines are left out.)" * (kept < len(lines))
    return facts_of(facts.source, facts.heading, [*lines[:kept], (rest, ())])


def _units(state: State) -> Iterator[Excerpt]:
    if state.computed and state.request.intent is Intent.FLOW:
        yield from _functions_of(state.computed.sentences, state)
    ranked = _in_turn([finding.ranked for finding in state.findings])
    hits = _in_turn([finding.results.hits for finding in state.findings])
    passages = [hit.lines(hit.start_line, hit.end_line) for hit in hits]
    for one in ranked[:_WHOLE_UNITS]:
        yield from _whole(one, state)
    if state.request.subject and (earlier := state.last_answered):
        yield from filter(state.resources.reader.is_current, _in_scope(earlier.citations, state))
    yield from passages[:_HITS_KEPT]
    if state.sought.chance(Wants.LIST, Wants.COUNT, Wants.FLOW) > _POSSIBLE:
        for hit in filter(None, (one.hit for one in ranked[:_HITS_KEPT])):
            yield from _rest_of_section(hit, state)
    for one in ranked[_WHOLE_UNITS : 2 * _MOST_UNITS]:
        yield from _lines_at(one.snippet, _generation(state, one.snippet.place))
    yield from passages[_HITS_KEPT:_MOST_UNITS]


def _in_scope(places: Sequence[Excerpt], state: State) -> list[Excerpt]:
    names = {record.name for record in state.records}
    return [place for place in places if place.source in names][:_HITS_KEPT]


def _whole(one: Ranked, state: State) -> Iterator[Excerpt]:
    """A function with the constants that it uses, or a snippet of prose with its passage."""
    snippet, generation = one.snippet, _generation(state, one.snippet.place)
    passage = one.hit and one.hit.lines(one.hit.start_line, one.hit.end_line)
    if snippet.shape is Shape.CODE:
        unit = _function_at(snippet.place, generation) or passage or snippet.place
        yield unit
        code = Snippet(Shape.CODE, (Piece(unit.text, (unit,), is_code=True),), "")
        yield from values_used(code, snippet.place, generation)
        return
    yield from _lines_at(snippet, generation)
    if passage:
        yield passage


def _rest_of_section(hit: Excerpt, state: State) -> list[Excerpt]:
    """The nearest passages under the same heading, since a list may run on."""
    generation = _generation(state, hit)
    file = generation.file(hit.path)
    if file.symbols or not hit.heading:
        return []
    section = [p for p in generation.passages(file) if p.heading == hit.heading]
    at = next((at for at, passage in enumerate(section) if passage.overlaps(hit)), 0)
    nearest = (*section[at + 1 : at + 2], *section[at - 1 : at])
    return [passage.lines(passage.start_line, passage.end_line) for passage in nearest]


def _functions_of(steps: Sequence[Sentence], state: State) -> list[Excerpt]:
    """Those in which a flow's first steps are written."""
    places = (place for step in steps for place in step.citations)
    found = dict.fromkeys(_function_at(place, _generation(state, place)) for place in places)
    return [function for function in found if function][:_FUNCTIONS_OF_A_FLOW]


def _function_at(place: Excerpt, generation: Generation) -> Excerpt | None:
    symbols = [s for s in generation.symbols(generation.file(place.path)) if s.page == place.page]
    for symbol in definitions_around(symbols, place.end_line):
        if (
            symbol.kind in FUNCTION_KINDS
            and symbol.end_line - symbol.start_line < _LONGEST_FUNCTION
        ):
            first = min(symbol.start_line, place.start_line)
            whole = generation.read(place.path, first, symbol.end_line, place.page)
            return replace(whole, heading=symbol.qualified)
    return None


def _lines_at(snippet: Snippet, generation: Generation) -> Iterator[Excerpt]:
    for page, group in groupby(snippet.places, lambda place: place.page):
        places = list(group)
        first, last = min(p.start_line for p in places), max(p.end_line for p in places)
        yield generation.read(places[0].path, first, last, page)


def _with(chosen: Sequence[Excerpt], unit: Excerpt, state: State) -> list[Excerpt]:
    """A unit that overlaps earlier ones is joined to them, so that no line is sent twice."""
    touching = [known for known in chosen if known.overlaps(unit)]
    if not touching:
        return [*chosen, unit]
    first = min(each.start_line for each in (*touching, unit))
    last = max(each.end_line for each in (*touching, unit))
    whole = _generation(state, unit).read(unit.path, first, last, unit.page)
    return list(dict.fromkeys(whole if known in touching else known for known in chosen))


def _generation(state: State, place: Excerpt) -> Generation:
    """The one that was searched, if it was: the source may have been updated since."""
    for finding in state.findings:
        if place.source in finding.results.generations:
            return finding.results.generations[place.source]
    return state.resources.store.generation(state.resources.store.catalog.get(place.source))


def _tokens(evidence: Sequence[Excerpt]) -> int:
    return sum(count_tokens(excerpt.text) + _TOKENS_OF_A_LABEL for excerpt in evidence)


def _in_turn(lists: Sequence[Sequence[_Item]]) -> list[_Item]:
    return [item for item in chain.from_iterable(zip_longest(*lists)) if item is not None]

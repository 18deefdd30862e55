"""Read-only look-ups in some sources. Ask's model and the MCP server call the same ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import regex

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.evidence import Excerpt, Place, Unit
from codeloupe.history.model import Coverage, History
from codeloupe.inventory import rows
from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.search.query import Condition, plain_query
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.generation import Generation, StoredPassage
from codeloupe.text.tokens import fold, words
from codeloupe.text.wording import counted, some_of
from codeloupe.tools import flows
from codeloupe.tools.actions import ToolResult
from codeloupe.tools.facts import Facts, facts_of
from codeloupe.tools.flows.lookup import start_named
from codeloupe.tools.listings import NO_COMMITS, NO_ITEMS, NO_STARTS, Listings, joined, numbered
from codeloupe.tools.resources import Resources
from codeloupe.tools.symbols import candidates, only

_LISTED = 40
_STARTS_LISTED = 200
_PIECE_LINES = 100  # so that a prompt with no room for all of a text keeps its start
_LINES_READ, _WIDEST_READ = 1000, 2000
_MEANINGS_SHOWN = 3
_PASSAGES_SCANNED = 200
_AROUND_A_MATCH = 120  # characters


class Lookups:
    """Each result is some excerpts, or computed facts with their places."""

    def __init__(self, resources: Resources, records: Sequence[SourceRecord]) -> None:
        self._resources = resources
        self._records = records

    def definition(self, name: str) -> ToolResult:
        """A whole function, class or constant. A name with a few meanings gives them all."""
        generations = self.generations()
        found = candidates(generations, name)
        if not 0 < len(found) <= _MEANINGS_SHOWN:
            found = [only(generations, name)]
        whole = [piece for symbol in found for piece in pieces(self._read(symbol))]
        return ToolResult(f"Showed {', '.join(symbol.id for symbol in found)}.", tuple(whole))

    def section(self, heading: str) -> ToolResult:
        """The text under the headings that have these words, with their subsections."""
        wanted, headings = _spaced(heading), dict[str, None]()
        found: list[Excerpt] = []
        for generation in self.generations():
            for file in (file for file in generation.files if not file.symbols):
                passages = list(generation.passages(file))
                headings |= {p.heading.rpartition(HEADING_SEPARATOR)[2]: None for p in passages}
                under = (p for p in passages if wanted.strip() and wanted in _spaced(p.heading))
                found += _joined_passages(generation, list(under))
        if not found:
            known = some_of([each for each in headings if each], _LISTED)
            raise NotFoundError(f"No heading has those words. There are: {known or 'none'}.")
        return ToolResult(f"Showed the section “{heading}”.", tuple(found))

    def grep(self, text: str) -> ToolResult:
        """The lines that have a text in any letter case, or one of several with `|` between."""
        if not (texts := [each.strip() for each in fold(text).split("|") if each.strip()]):
            raise CodeloupeError("Give a text to look for.")
        pattern = regex.compile("|".join(map(regex.escape, texts)), regex.IGNORECASE)
        query = replace(plain_query(" ".join(texts)), conditions=(Condition(pattern),))
        hits = self._resources.searcher.run(query, self._records, _PASSAGES_SCANNED).hits
        found = {
            hit.lines(number, number): match
            for hit in hits
            for number, line in enumerate(hit.text.split("\n"), hit.start_line)
            if (match := pattern.search(fold(line)))
        }
        if not found:
            return ToolResult("No line has that text.")
        is_cut = len(hits) == _PASSAGES_SCANNED
        count = "At least " * is_cut + counted(len(found), "matching line")
        shown = [(f"[{p.label}] {_around(match)}", [p]) for p, match in found.items()][:_LISTED]
        count += f", of which these are {_LISTED}" * (len(found) > _LISTED)
        lines = [(f"{count}:", []), *shown]
        return ToolResult("", (facts_of(self._names, f"lines with {text}", lines),))

    def symbols(self, query: str = "") -> ToolResult:
        """The definitions whose qualified name holds the query, or those of a file."""
        found = [
            symbol
            for generation in self.generations()
            for file in generation.files
            if f"/{file.path}".endswith(f"/{query}")
            for symbol in generation.symbols(file)
        ] or [s for name in self._code() for s in self._resources.reader.symbols(name, query)]
        nothing = f"No definition in {self._names} has that in its name."
        return self._listed(f"definitions: {query}", lambda text: text.symbols(found), nothing)

    def inventory(self, kind: str | None = None, having: str = "") -> ToolResult:
        """Endpoints, tables and the like, whose rows have all the words."""
        found = [
            rows.filtered(self._resources.graphs.inventory(name, kind), having)
            for name in self._code()
        ]
        title = f"inventory: {kind or 'all'} {having}".strip()
        return self._listed(title, lambda text: joined(*map(text.inventory, found)), NO_ITEMS)

    def flow(self, start: str | None = None) -> ToolResult:
        """The steps from a start in order of execution, or else the starts."""
        graphs = self._resources.graphs
        own = [graphs.of(name) for name in self._code()]
        if start is None:
            starts = [each for graph in own for each in flows.flow_starts(graph)]
            return self._listed(
                "starts", lambda text: replace(text, most=_STARTS_LISTED).starts(starts), NO_STARTS
            )
        first = start_named(own, start)
        found = flows.flow(graphs.of(first.source), first, graphs.serving(first.source))
        return self._listed("a flow, in order of execution", lambda text: text.flow(found))

    def history(self, target: str = "", most: int = 15) -> ToolResult:
        """The commits that touch a file, a folder or a definition."""
        found, errors = [], []
        for name in self._code():
            try:
                found.append(history_of(self._resources, name, target))
            except NotFoundError as error:
                errors.append(error)
        if errors and not found:
            raise errors[0]
        return self._listed(
            "commits, newest first", lambda text: joined(*(text.history(h, most) for h in found))
        )

    def search_history(self, query: str, most: int = 5) -> ToolResult:
        """The commits whose message matches, or which added or removed a name."""
        found = [self._resources.histories.search(name, query, most) for name in self._code()]
        return self._listed("commits", lambda text: joined(*map(text.commits, found)), NO_COMMITS)

    def generations(self) -> list[Generation]:
        return [self._resources.store.generation(record) for record in self._records]

    @property
    def _names(self) -> str:
        return ", ".join(record.name for record in self._records)

    def _code(self) -> list[str]:
        with_code = [record for record in self._records if record.symbols]
        return [record.name for record in with_code or self._records]

    def _read(self, place: Place) -> Excerpt:
        read = self._resources.reader.read
        return read(place.source, place.path, place.start_line, place.end_line, place.page)

    def _listed(
        self, title: str, write: Callable[[Listings], str], nothing: str = NO_COMMITS
    ) -> ToolResult:
        """A listing as facts, each line with the place that it names."""
        cited: dict[str, Place] = {}

        def cite(place: Place) -> str:
            cited[place.label] = place
            return place.label

        if not (text := write(Listings(cite, _LISTED))):
            return ToolResult(nothing)
        lines = []
        for line in text.split("\n"):
            label = max((label for label in cited if label in line), key=len, default="")
            lines.append((line, [self._read(cited[label])] if label else []))
        return ToolResult("", (facts_of(self._names, title, lines),))


def history_of(resources: Resources, source: str, target: str) -> History:
    """The commits that touch a path or a definition, or with neither the whole source."""
    store, histories = resources.store, resources.histories
    generation = store.generation(store.catalog.get(source))
    is_path = any(f"{file.path}/".startswith(f"{target}/") for file in generation.files)
    if target and not is_path and candidates([generation], target):
        return histories.of_symbol(only([generation], target))
    found = histories.of_path(source, target)
    if target and not (is_path or found.commits) and found.coverage is Coverage.WHOLE:
        raise NotFoundError(
            f"{source} has no file, folder or definition {target!r}. If it was removed, "
            "search the history for its name."
        )
    return found


def pieces(excerpt: Excerpt) -> Iterator[Excerpt]:
    for first in range(excerpt.start_line, excerpt.end_line + 1, _PIECE_LINES):
        yield excerpt.lines(first, first + _PIECE_LINES - 1)


def by_heading(generation: Generation, excerpt: Excerpt) -> Iterator[Excerpt]:
    """In pieces. A Word file or a web page is cited by heading, so each piece has only one."""
    starts = {excerpt.start_line: excerpt.heading}
    if excerpt.unit is Unit.HEADING:
        inside = filter(excerpt.overlaps, generation.passages(generation.file(excerpt.path)))
        for heading, (first, *_) in groupby(inside, lambda passage: passage.heading):
            starts[max(first.start_line, excerpt.start_line)] = heading
    for start, after in pairwise((*starts, excerpt.end_line + 1)):
        yield from pieces(replace(excerpt.lines(start, after - 1), heading=starts[start]))


def as_text(result: ToolResult) -> str:
    """For a reader that cites places, and not evidence numbers."""
    shown, left = [], _LINES_READ
    for excerpt in result.excerpts:
        if isinstance(excerpt, Facts):
            shown.append(excerpt.text)
        elif left > 0:
            shown += [f"{excerpt.label} ({excerpt.source})", numbered(excerpt, left, _WIDEST_READ)]
            left -= excerpt.end_line - excerpt.start_line + 1
        else:
            shown.append(f"It goes on at {excerpt.label}.")
            break
    return joined(*shown) or result.text


def _spaced(text: str) -> str:
    return f" {' '.join(words(text.casefold()))} "


def _around(match: regex.Match[str]) -> str:
    line, start = match.string, max(match.start() - _AROUND_A_MATCH, 0)
    end = match.end() + _AROUND_A_MATCH
    return f"{'…' * bool(start)}{line[start:end].strip()}{'…' * (end < len(line))}"


def _joined_passages(
    generation: Generation, passages: Sequence[StoredPassage]
) -> Iterator[Excerpt]:
    """Neighbouring passages of one page and heading, as one excerpt."""
    for (page, _), group in groupby(passages, lambda passage: (passage.page, passage.heading)):
        first, *rest = group
        last = rest[-1] if rest else first
        yield from pieces(generation.read(first.path, first.start_line, last.end_line, page))

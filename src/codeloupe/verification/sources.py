"""Read access to the sources for verification: files, definitions, calls and passages."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from codeloupe.encoders.entailment import ENTAILMENT, Entailment
from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.errors import NotFoundError
from codeloupe.evidence import Excerpt, Place, Symbol, Unit
from codeloupe.graph.queries import CallGraph
from codeloupe.ingestion.outdated import CitedFile
from codeloupe.search.query import plain_query
from codeloupe.storage.catalog import SourceRecord
from codeloupe.storage.content import Field
from codeloupe.storage.generation import Generation
from codeloupe.text.tokens import fold, terms, whole_word
from codeloupe.text.wording import some_of
from codeloupe.tools import symbols
from codeloupe.tools.resources import Resources
from codeloupe.tools.symbols import FUNCTION_KINDS
from codeloupe.verification.places import WrittenPlace, odd_paths_among

_HITS = 8
_MOST_READ = 50


class BadPlaceError(NotFoundError):
    """A cited place does not exist. The message is the reason for the verdict."""


class UnreadPlaceError(NotFoundError):
    """A cited file exists, but was left out of the index."""


class Sources:
    """The sources in scope, as they were when one check began."""

    def __init__(self, resources: Resources, records: Sequence[SourceRecord]) -> None:
        self.cited_files: set[CitedFile] = set()
        """Every file that a written place named, even if its lines were not there."""
        self.notices: list[str] = []
        self._resources = resources
        self._records = [record for record in records if record.generation]
        self._generations: Mapping[str, Generation] = {
            record.name: resources.store.generation(record) for record in self._records
        }
        self._symbols: dict[tuple[str, str], list[Symbol]] = {}
        self._pages: dict[tuple[str, str], dict[int, str]] = {}

    @cached_property
    def odd_paths(self) -> frozenset[str]:
        return odd_paths_among([f.path for g in self._generations.values() for f in g.files])

    @cached_property
    def entailment(self) -> Entailment | None:
        """None if the model is switched off, or if `notices` says why it is not at hand."""
        settings = self._resources.settings()
        try:
            return ENTAILMENT.load() if settings.embeddings and settings.entailment else None
        except ModelUnavailableError as error:
            self.notices.append(str(error))
            return None

    def pages(self, place: Place) -> Mapping[int, str]:
        """The text of a place's file by page, or under 0. Empty if the file is gone."""
        key = (place.source, place.path)
        if key not in self._pages:
            try:
                generation = self._generations[place.source]
                file = generation.file(place.path)
                self._pages[key] = dict(generation.texts(file))
                self._symbols[key] = generation.symbols(file)
            except (KeyError, NotFoundError):
                self._pages[key], self._symbols[key] = {}, []
        return self._pages[key]

    def lines(self, place: Place) -> list[str]:
        """All the lines of the file or page that a place is in."""
        return self.pages(place).get(place.page or 0, "").split("\n")

    def symbols(self, place: Place) -> list[Symbol]:
        """The definitions in the same file or cell."""
        self.pages(place)
        return [s for s in self._symbols[place.source, place.path] if s.page == place.page]

    def passage_start(self, excerpt: Excerpt) -> int:
        generation = self._generations[excerpt.source]
        return generation.passage_start(generation.file(excerpt.path), excerpt)

    def definitions(self, name: str) -> list[Symbol]:
        return symbols.candidates(list(self._generations.values()), name)

    def spells(self, name: str) -> bool:
        """Whether any source has this word. The index finds its stem, and the text decides."""
        word = re.compile(whole_word(name), re.IGNORECASE)
        for generation in self._generations.values():
            for term in terms(name)[-1:]:
                rows = generation.keywords[Field.PASSAGE].rows_with(term)
                if len(rows) > _MOST_READ or any(
                    word.search(fold(generation.passage(int(row)).text)) for row in rows
                ):
                    return True
        return False

    def has_file(self, path: str) -> bool:
        name = _plain(path).rpartition("/")[2]
        return any(name in _paths_by_name(generation) for generation in self._generations.values())

    def graph(self, source: str) -> CallGraph:
        return self._resources.graphs.call_graph(source)

    def search(self, text: str) -> list[Excerpt]:
        hits = self._resources.searcher.run(plain_query(text), self._records, _HITS).hits
        return [hit.lines(hit.start_line, hit.end_line) for hit in hits]

    def read(self, symbol: Symbol) -> Excerpt:
        generation = self._generations[symbol.source]
        return generation.read(symbol.path, symbol.start_line, symbol.end_line, symbol.page)

    def whole(self, place: Place) -> Excerpt:
        return self._generations[place.source].read(place.path, None, None, place.page)

    def meanings(self, place: WrittenPlace) -> list[Excerpt]:
        """Each excerpt that a written place may refer to, since files can share a name."""
        found: list[Excerpt] = []
        problems = []
        for generation, path in self._files(place):
            self.cited_files.add(CitedFile(generation.source, path))
            try:
                found += _read(generation, path, place)
            except NotFoundError as error:
                problems.append(str(error).rstrip("."))
        if not found:
            raise BadPlaceError(f"it cites {place}, but {problems[0]}")
        return found

    def _files(self, place: WrittenPlace) -> list[tuple[Generation, str]]:
        named = self._generations.get(place.source)
        generations = [named] if named else list(self._generations.values())
        name = _plain(place.path).rpartition("/")[2]
        alike = [(g, path) for g in generations for path in _paths_by_name(g).get(name, ())]
        fitting = [(closeness(place.path, g.source, path), g, path) for g, path in alike]
        if best := max((fit for fit, _, _ in fitting), default=0):
            return [(generation, path) for fit, generation, path in fitting if fit == best]
        for generation in generations:
            for skipped in generation.skipped():
                is_inside = f"/{place.path}".startswith(f"/{skipped.path.rstrip('/')}/")
                if is_inside or closeness(place.path, generation.source, skipped.path):
                    raise UnreadPlaceError(f"{skipped.path} was not indexed: {skipped.reason}")
        hint = f"; there is {some_of([path for _, path in alike], 2)}" if alike else ""
        raise BadPlaceError(f"it cites {place.path}, which is in none of the sources{hint}")


def closeness(written: str, source: str, path: str) -> int:
    """How well a written path names an indexed one, or 0 if it does not."""
    is_absolute = written.startswith(("/", "~")) or written[1:3] == ":/"
    written, path = "/" + _plain(written).lstrip("./"), "/" + _plain(path).lstrip("./")
    if written in (path, f"/{source.casefold()}{path}"):
        return 1000
    if is_absolute and written.endswith(path):
        return len(path)
    return int(path.endswith(written))


def _plain(path: str) -> str:
    return fold(path).casefold()


def _paths_by_name(generation: Generation) -> Mapping[str, list[str]]:
    def group() -> dict[str, list[str]]:
        grouped: dict[str, list[str]] = {}
        for file in generation.files:
            grouped.setdefault(_plain(file.path.rpartition("/")[2]), []).append(file.path)
        return grouped

    return generation.derive("paths by name", group)


def _read(generation: Generation, path: str, place: WrittenPlace) -> Iterator[Excerpt]:
    file, page = generation.file(path), place.page
    if place.first is None and page is None:
        wanted = place.section.casefold()
        passages = [p for p in generation.passages(file) if wanted in p.position.casefold()]
        passages = passages or [
            p for p in generation.passages(file) if wanted in p.heading.casefold()
        ]
        if not passages:
            raise NotFoundError("that file has no such part")
        yield from (passage.lines(passage.start_line, passage.end_line) for passage in passages)
        return
    if place.section and file.type.unit is Unit.SHEET:
        sheets = {p.page_label.casefold(): p.page for p in generation.passages(file)}
        if (page := sheets.get(place.section.casefold())) is None:
            raise NotFoundError("that file has no such sheet")
    whole = generation.read(path, None, None, page)
    if place.first is None or place.last is None:
        yield replace(whole, heading="")
    elif place.first > place.last:
        raise NotFoundError("that range runs backwards")
    elif place.first >= 1 and place.last <= whole.end_line:
        yield generation.read(path, place.first, _last_meant(generation, path, place), page)
    else:
        raise NotFoundError(f"it has only lines 1-{whole.end_line}")


def _last_meant(generation: Generation, path: str, place: WrittenPlace) -> int | None:
    """The last line cited. Citing only the first line of a function cites all of it."""
    if place.first == place.last:
        for symbol in generation.symbols(generation.file(path)):
            is_here = (symbol.page, symbol.start_line) == (place.page, place.first)
            if is_here and symbol.kind in FUNCTION_KINDS:
                return symbol.end_line
    return place.last

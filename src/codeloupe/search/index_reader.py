"""Looking things up by name: files, symbols and pages. It reads the index, never the source."""

from pathlib import Path

from codeloupe.errors import NotFoundError
from codeloupe.evidence import Excerpt, Symbol
from codeloupe.storage.generation import Generation
from codeloupe.storage.manifest import Skipped
from codeloupe.storage.store import Store


class IndexReader:
    def __init__(self, store: Store) -> None:
        self._store = store

    def read(
        self,
        source: str,
        path: str,
        start_line: int | None = None,
        end_line: int | None = None,
        page: int | None = None,
    ) -> Excerpt:
        return self._generation(source).read(Path(path).as_posix(), start_line, end_line, page)

    def symbols(self, source: str, query: str = "") -> list[Symbol]:
        """The definitions whose qualified name holds the query in any case, exact names first."""
        generation, wanted = self._generation(source), query.casefold()
        found = [
            symbol
            for file in generation.files
            if file.symbols
            for symbol in generation.symbols(file)
            if wanted in symbol.qualified.casefold() or query == symbol.id
        ]
        return sorted(found, key=lambda symbol: symbol.name.casefold() != wanted)

    def skipped(self, source: str) -> tuple[Skipped, ...]:
        return self._generation(source).skipped()

    def is_current(self, cited: Excerpt) -> bool:
        """Whether the current index has the cited text where it was."""
        try:
            now = self.read(cited.source, cited.path, cited.start_line, cited.end_line, cited.page)
        except NotFoundError:
            return False
        return all(line in now.text for line in cited.text.split("\n"))

    def surroundings(self, place: Excerpt, margin: int) -> Excerpt:
        first, last = max(1, place.start_line - margin), place.end_line + margin
        return self.read(place.source, place.path, first, last, place.page)

    def text_before(self, place: Excerpt) -> str:
        """The lines from the start of the passage down to a place, for syntax colouring."""
        if not self.is_current(place):
            return ""
        generation = self._generation(place.source)
        first = generation.passage_start(generation.file(place.path), place)
        if first >= place.start_line:
            return ""
        return generation.read(place.path, first, place.start_line - 1, place.page).text + "\n"

    def page_image(self, source: str, path: str, page: int, quote: str) -> bytes:
        """A PNG of a PDF page, with the quotation marked."""
        from codeloupe.reading.documents.page_image import page_image

        return page_image(self._generation(source).original(path), page, quote)

    def _generation(self, source: str) -> Generation:
        return self._store.generation(self._store.catalog.get(source))

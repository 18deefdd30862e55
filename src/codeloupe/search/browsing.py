"""Looking things up by name: files, symbols and pages. It reads the index, never the source."""

from codeloupe.evidence import Excerpt, Symbol
from codeloupe.storage.generation import Generation
from codeloupe.storage.manifest import Skipped
from codeloupe.storage.store import Store


class Browser:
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
        return self._generation(source).read(path, start_line, end_line, page)

    def symbols(self, source: str, query: str = "") -> list[Symbol]:
        """The definitions whose qualified name holds the query in any case, exact names first."""
        generation, wanted = self._generation(source), query.casefold()
        found = [
            symbol
            for file in generation.files
            if file.symbols
            for symbol in generation.symbols(file)
            if wanted in symbol.id[len(file.path) + 2 :].casefold() or query == symbol.id
        ]
        return sorted(found, key=lambda symbol: symbol.name.casefold() != wanted)

    def symbols_in(self, source: str, path: str) -> list[Symbol]:
        generation = self._generation(source)
        return generation.symbols(generation.file(path))

    def skipped(self, source: str) -> tuple[Skipped, ...]:
        return self._generation(source).skipped()

    def page_image(self, source: str, path: str, page: int, quote: str) -> bytes:
        """A PNG of a PDF page, with the quotation marked."""
        from codeloupe.reading.documents.page_image import page_image

        return page_image(self._generation(source).original(path), page, quote)

    def _generation(self, source: str) -> Generation:
        return self._store.generation(self._store.catalog.get(source))

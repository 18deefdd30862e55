"""The indexed text around a place, page images and search with its notices."""

from collections.abc import Iterable
from dataclasses import dataclass

from codeloupe.app.application import Application
from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Excerpt, Place
from codeloupe.ingestion.outdated import Outdated, outdated
from codeloupe.reading.filetypes import Category, type_at
from codeloupe.reading.text import decode
from codeloupe.search.hits import Hit
from codeloupe.search.previews import Preview, preview
from codeloupe.storage.catalog import Scope
from codeloupe.tools.lookups import Lookups

__all__ = ["Files", "Hit", "Outdated", "Preview", "SearchResults", "decode"]


@dataclass(frozen=True)
class SearchResults:
    hits: list[Hit]
    notices: tuple[str, ...]
    """What limited the search, such as a source that has no vectors yet."""


class Files:
    def __init__(self, app: Application) -> None:
        self._app = app

    def search(self, query: str, sources: Scope = "all", k: int = 10) -> SearchResults:
        """The best passages, with notices of anything that limited the search."""
        results = self._app.searcher.search(query, sources, k)
        return SearchResults(results.hits, results.notices)

    def lookups(self, sources: Scope = "all") -> Lookups:
        """The read-only look-ups that Ask gives its model."""
        records = self._app.store.in_scope(sources)
        ready = [record for record in records if record.generation]
        return Lookups(self._app.resources, ready or records)

    def preview(self, hit: Excerpt, query: str, lines: int) -> Preview:
        """So many lines of a hit, around those that match the query best."""
        return preview(hit, query, lines)

    def surroundings(self, place: Excerpt, margin: int) -> Excerpt:
        """A place's lines, with `margin` more above and below."""
        return self._app.reader.surroundings(place, margin)

    def text_before(self, place: Excerpt) -> str:
        """The lines from the start of a place's passage down to it, for syntax colouring."""
        return self._app.reader.text_before(place)

    def page_image(self, place: Excerpt) -> bytes:
        """A PNG of the PDF page that a place is on, with its text highlighted."""
        if not place.page:
            raise CodeloupeError(f"{place.label} is not on a page of a PDF.")
        return self._app.reader.page_image(place.source, place.path, place.page, place.text)

    def language(self, place: Place) -> str | None:
        """The programming language of a place's file, or None if it is not code."""
        file_type = type_at(place)
        return file_type.name if file_type.category is Category.CODE else None

    def is_current(self, cited: Excerpt) -> bool:
        """Whether the index still has the cited text where it was."""
        return self._app.reader.is_current(cited)

    def outdated(self, cited: Iterable[Place]) -> list[Outdated]:
        """By source, the cited files that were edited or deleted on disk since it was indexed."""
        return outdated(self._app.store, cited)

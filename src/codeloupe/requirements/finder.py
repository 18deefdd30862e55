"""Extracts the requirements of a source, and caches them with its index."""

from dataclasses import dataclass

from codeloupe.reading.filetypes import Category, file_type
from codeloupe.requirements.extraction.documents import Document, is_code_base, specifications
from codeloupe.requirements.extraction.drafts import to_requirements
from codeloupe.requirements.extraction.extractor import extract
from codeloupe.requirements.model import Requirement
from codeloupe.storage.generation import Generation
from codeloupe.storage.manifest import Skipped
from codeloupe.tools.resources import Resources

_OTHER_DOCUMENTS = (".doc", ".xls", ".ppt", ".odt", ".ods", ".odp", ".rtf", ".pages", ".numbers")


@dataclass(frozen=True)
class Extraction:
    documents: tuple[Document, ...]
    """Every file that was searched for requirements."""
    requirements: tuple[Requirement, ...]


class RequirementFinder:
    def __init__(self, resources: Resources) -> None:
        self._store = resources.store

    def requirements(self, source: str) -> list[Requirement]:
        """From all the documents of a source, in reading order."""
        return list(self.extraction(source).requirements)

    def documents(self, source: str) -> list[str]:
        """The paths that have requirements."""
        return list(dict.fromkeys(found.path for found in self.extraction(source).requirements))

    def unread(self, source: str) -> tuple[Skipped, ...]:
        """The files and pages that could not be read, and so may hold further requirements."""
        generation = self._generation(source)
        if not is_code_base(generation):
            return generation.unread()
        return tuple(
            skipped
            for skipped in generation.unread()
            if file_type(skipped.path).category is Category.DOCUMENT
            or skipped.path.lower().endswith(_OTHER_DOCUMENTS)
        )

    def extraction(self, source: str) -> Extraction:
        generation = self._generation(source)
        return generation.derive("extraction", lambda: extract_all(generation))

    def _generation(self, source: str) -> Generation:
        return self._store.generation(self._store.catalog.get(source))


def extract_all(generation: Generation) -> Extraction:
    documents = tuple(specifications(generation))
    found = (item for document in documents for item in extract(document.blocks))
    return Extraction(documents, tuple(to_requirements(found)))

"""Versions of a document, its key facts, and the steps of an RFP analysis."""

from enum import StrEnum

from codeloupe.app.application import Application
from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.requirements.revisions import Revision, latest_pair
from codeloupe.requirements.rfp.model import Checklist, Fact, RfpAnalysis
from codeloupe.requirements.versions import Change, Comparison, compare
from codeloupe.storage.catalog import Scope
from codeloupe.storage.manifest import Skipped

__all__ = ["Change", "Comparison", "Documents", "OutlineFormat", "Skipped"]


class OutlineFormat(StrEnum):
    WORD = "docx"
    MARKDOWN = "md"


class Documents:
    def __init__(self, app: Application) -> None:
        self._app = app

    def unread(self, source: str) -> tuple[Skipped, ...]:
        """The files and pages that could not be read, and so may hold further requirements."""
        return self._app.finder.unread(source)

    def key_facts(self, source: str) -> tuple[Fact, ...]:
        """A solicitation's dates, budget, term and evaluation criteria."""
        return self._app.analyst.facts(source)

    def checklist(self, source: str) -> Checklist:
        """What a response has to contain, and how it has to be sent."""
        return self._app.analyst.checklist(source)

    def versions(self, source: str) -> list[Revision]:
        """A source's documents and the uploads that they replaced, the oldest first."""
        return self._app.revisions.of(source)

    def compare(
        self,
        earlier: str,
        later: str | None = None,
        earlier_file: Revision | str | None = None,
        later_file: Revision | str | None = None,
    ) -> Comparison:
        """The requirements that differ between two sources, or between two files of one.

        A file is a path or one of `versions`. Given one source and no files, this compares its
        latest document with the version before.
        """
        if later is None and earlier_file is None and later_file is None:
            if len(versions := self.versions(earlier)) < 2:
                raise CodeloupeError(
                    f"{earlier} has no two documents with requirements. Name a second source."
                )
            earlier_file, later_file = latest_pair(versions)
        later = later or earlier
        old = self._app.revisions.requirements(earlier, self._version(earlier, earlier_file))
        new = self._app.revisions.requirements(later, self._version(later, later_file))
        return compare(old, new)

    def default_library(self, target: str) -> list[str]:
        """The sample sources that describe past work."""
        return self._app.analyst.default_library(target)

    def assess_rfp(self, target: str, sources: Scope = "sample") -> RfpAnalysis:
        """Do as `analyse_rfp` does, but send nothing to a model."""
        return self._app.analyst.assess(target, sources)

    def write_outline(self, analysis: RfpAnalysis) -> RfpAnalysis:
        """Have the model, if one is chosen, open the outline's sections with checked prose."""
        return self._app.analyst.write(analysis)

    def export_outline(self, analysis: RfpAnalysis, format: str) -> bytes:
        """The proposal outline as a "docx" or "md" file."""
        from codeloupe.app.reviews import option
        from codeloupe.requirements.rfp.export import as_markdown, as_word

        if option(OutlineFormat, format, "format") is OutlineFormat.WORD:
            return as_word(analysis)
        return as_markdown(analysis).encode(errors="replace")

    def _version(self, source: str, file: Revision | str | None) -> Revision | None:
        if not isinstance(file, str):
            return file
        for version in self.versions(source):
            if str(version) == file:
                return version
        raise NotFoundError(f"{source} has no document {file!r} with requirements.")

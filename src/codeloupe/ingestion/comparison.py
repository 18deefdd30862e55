"""Comparing the files that were found with the previous generation, reading as few as possible."""

import hashlib
import json
from collections.abc import Iterable, Mapping

from codeloupe.errors import UnreadableError, raise_if_out_of_files
from codeloupe.ingestion import filters
from codeloupe.ingestion.scan import Candidate
from codeloupe.ingestion.secrets_filter import without_keys
from codeloupe.reading.filetypes import WEB_PAGE, type_in_key, type_key, type_of_content
from codeloupe.reading.html_kind import is_web_page
from codeloupe.settings import Settings
from codeloupe.storage.generation import Generation
from codeloupe.storage.manifest import Entry, Skipped

FILTERS_VERSION = 1


class Comparison:
    def __init__(
        self, previous: Generation | None, settings: Settings, included: frozenset[str]
    ) -> None:
        self.rules = json.dumps([FILTERS_VERSION, settings.ocr, sorted(included)])
        self.before: Mapping[str, Entry] = previous.entries() if previous else {}
        same_rules = previous and previous.is_current and previous.rules() == self.rules
        self._trusted = self.before if same_rules else {}
        self._ocr = settings.ocr
        self._included = included

    def look(self, found: Candidate | Skipped) -> tuple[Entry, bytes | None]:
        """Return a path's entry, and its bytes if they had to be read."""
        if isinstance(found, Skipped):
            return Entry(found.path, "", "", found.reason, found.overridable), None
        known = self._trusted.get(found.path)
        if known and known.stamp and known.stamp == found.stamp and _has_same_type(known):
            return known, None
        try:
            data = found.node.read()
        except OSError as error:
            raise_if_out_of_files(error)
            return Entry(found.path, "", "", f"cannot be read: {error.strerror}"), None
        except UnreadableError as error:
            return Entry(found.path, "", "", str(error)), None
        if found.path not in self._included:
            data = without_keys(found.path, data)
            if reason := filters.content_reason(found.path, data, found.tracked):
                return Entry(found.path, found.stamp, "", reason, overridable=True), None
        return Entry(found.path, found.stamp, self._key(found, data)), data

    def changed(self, entries: Iterable[Entry]) -> list[str]:
        """The paths whose content was added, edited or removed."""
        now = {entry.path: entry.content for entry in entries if entry.content}
        then = {entry.path: entry.content for entry in self.before.values() if entry.content}
        return sorted({path for path, _ in now.items() ^ then.items()})

    def same_outcome(self, entries: Iterable[Entry]) -> bool:
        """Whether a new generation would differ from the previous one in file times at most."""
        return self._trusted is self.before and _outcomes(entries) == _outcomes(
            self.before.values()
        )

    def _key(self, found: Candidate, data: bytes) -> str:
        is_page = is_web_page(found.path, data, found.among_code)
        kind = WEB_PAGE if is_page else type_of_content(found.path, data)
        ocr = ":ocr" if self._ocr and kind.name == "pdf" else ""
        return f"{hashlib.sha256(data).hexdigest()}:{type_key(kind)}{ocr}"


def _has_same_type(entry: Entry) -> bool:
    """False if a language or format has been added for the file since it was read."""
    key = entry.content
    return not key or f":{type_key(type_in_key(entry.path, key))}" in key


def _outcomes(entries: Iterable[Entry]) -> set[tuple[str, str, str]]:
    return {(entry.path, entry.content, entry.reason) for entry in entries}

"""Resolves citations to excerpts, in a model's prompt or anywhere in the sources."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from codeloupe.evidence import Excerpt
from codeloupe.text.tokens import content_terms, terms
from codeloupe.verification.citations import Citations
from codeloupe.verification.claims import Claim
from codeloupe.verification.places import WrittenPlace
from codeloupe.verification.quotations import find_copied_lines
from codeloupe.verification.sources import BadPlaceError, Sources, closeness

_NAMES_LOOKED_UP = 3
_LONGEST_DEFINITION = 200  # lines; a longer one has nearly any sentence's words
_LONGEST_QUERY = 1000


class EvidenceFinder(Protocol):
    @property
    def shown(self) -> Sequence[Excerpt]:
        """The excerpts in the writer's prompt, if the writer was a model."""

    def cited(self, cites: Citations, text: str) -> list[Excerpt]:
        """The evidence that a sentence cites. Raises BadPlaceError."""

    def candidates(self, claim: Claim) -> Sequence[Excerpt]:
        """Passages that may bear on a sentence that cites nothing."""

    def holding(self, code: str) -> Sequence[Excerpt]:
        """Passages that a code block may have been copied from."""


class PromptEvidenceFinder:
    """For a model's reply, which may cite only the evidence in its prompt."""

    def __init__(self, evidence: Mapping[int, Excerpt]) -> None:
        self._evidence = evidence
        self.shown = list(evidence.values())

    def cited(self, cites: Citations, text: str) -> list[Excerpt]:
        if unknown := [number for number in cites.numbers if number not in self._evidence]:
            raise BadPlaceError(f"it cites [{unknown[0]}], which does not exist")
        cited = [self._evidence[number] for number in cites.numbers]
        for place in cites.places:
            among = self.shown if place.path else cited or self.shown
            if not (holding := [excerpt for excerpt in among if _holds(excerpt, place)]):
                raise BadPlaceError(f"it cites {place}, outside the evidence")
            cited += holding
        return list(dict.fromkeys(cited))

    def candidates(self, claim: Claim) -> Sequence[Excerpt]:
        return self.shown

    def holding(self, code: str) -> Sequence[Excerpt]:
        return self.shown


class SourceEvidenceFinder:
    """For pasted text, which may cite any place. Its `[n]` refer to an unknown list."""

    shown = ()

    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def cited(self, cites: Citations, text: str) -> list[Excerpt]:
        wanted = set(content_terms(text))
        paths = [place.path for place in cites.places if place.path]
        cited = []
        for place in cites.places if paths else ():
            whole = place if place.path else WrittenPlace(paths[0], place.first, place.last)
            meanings = self._sources.meanings(whole)
            cited.append(max(meanings, key=lambda e: len(wanted.intersection(terms(e.text)))))
        return list(dict.fromkeys(cited))

    def candidates(self, claim: Claim) -> Sequence[Excerpt]:
        defined = [
            self._sources.read(symbol)
            for name in claim.names[:_NAMES_LOOKED_UP]
            for symbol in self._sources.definitions(".".join(name.parts))[:_NAMES_LOOKED_UP]
            if symbol.end_line - symbol.start_line < _LONGEST_DEFINITION
        ]
        return [*defined, *self._sources.search(claim.text)]

    def holding(self, code: str) -> Sequence[Excerpt]:
        """A block may run over several passages, so it is looked for in their whole files."""
        hits = self._sources.search(code[:_LONGEST_QUERY])
        files = dict.fromkeys(self._sources.whole(hit) for hit in hits)
        return [*filter(None, (find_copied_lines(code, file) for file in files)), *hits]


def _holds(excerpt: Excerpt, place: WrittenPlace) -> bool:
    if place.path and not closeness(place.path, excerpt.source, excerpt.path):
        return False
    if place.page not in (None, excerpt.page):
        return False
    if place.first is None or place.last is None:
        return True
    return excerpt.start_line <= place.first <= place.last <= excerpt.end_line

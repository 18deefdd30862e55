"""Computed facts as evidence for a language model, with the places that they come from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from codeloupe.evidence import Excerpt
from codeloupe.text.markdown import CODE_SPAN
from codeloupe.text.tokens import content_terms

_PLACES_CITED = 3
_WHOLE_NAME = re.compile(r"/[\w/{}-]*|\w+[_A-Z]\w*")


@dataclass(frozen=True, kw_only=True)
class Facts(Excerpt):
    """Lines that Codeloupe worked out, such as a list of routes. They are in no file.

    They are numbered, cited and judged as an excerpt is. A reader is shown `places_for` instead.
    """

    places: tuple[tuple[Excerpt, ...], ...]
    """For each line."""

    @property
    def label(self) -> str:
        return "computed facts"

    def lines(self, first: int, last: int) -> "Facts":
        part = super().lines(first, last)
        places = self.places[part.start_line - self.start_line :][: part.text.count("\n") + 1]
        return replace(
            self, start_line=part.start_line, end_line=part.end_line, text=part.text, places=places
        )

    def places_for(self, sentence: str, beside: Sequence[Excerpt] = ()) -> list[Excerpt]:
        """The places of the few lines that have most of a sentence's names, or else of its words.

        What the excerpts `beside` it already show needs no further place.
        """
        lines = zip(self.text.split("\n"), self.places, strict=False)
        cited = [(_terms(line), places[0]) for line, places in lines if places]
        lines_with = Counter(term for terms, _ in cited for term in terms)
        names = " ".join(span[0] for span in CODE_SPAN.finditer(sentence))
        said = _terms(names) & lines_with.keys() or _terms(sentence)
        said -= {term for excerpt in beside for term in _terms(excerpt.text)}
        found: list[Excerpt] = []

        def fit(terms: set[str]) -> float:
            return sum(1 / lines_with[term] for term in terms & said)

        while cited and len(found) < _PLACES_CITED:
            terms, place = max(cited, key=lambda line: fit(line[0]))
            if (found or beside) and fit(terms) < 1:
                break
            found.append(place)
            said -= terms
        return sorted(found, key=[place for _, place in cited].index)


def _terms(text: str) -> set[str]:
    """With whole names and routes, since `get_user` and `get_users` have the same stems."""
    return {*content_terms(text), *_WHOLE_NAME.findall(text)}


def facts_of(source: str, title: str, lines: Iterable[tuple[str, Sequence[Excerpt]]]) -> Facts:
    rows = [(line, tuple(places)) for text, places in lines for line in text.split("\n") if line]
    return Facts(
        source=source,
        path="",
        start_line=1,
        end_line=max(len(rows), 1),
        heading=title,
        text="\n".join(line for line, _ in rows),
        places=tuple(places for _, places in rows),
    )


def places_of(evidence: Excerpt) -> list[Excerpt]:
    """The places in files that some evidence is, or comes from."""
    if isinstance(evidence, Facts):
        return [place for places in evidence.places for place in places]
    return [evidence]

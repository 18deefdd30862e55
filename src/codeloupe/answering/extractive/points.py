"""One point of an answer with no model: what a single passage has to say to the question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from codeloupe.answering.findings import coverage
from codeloupe.evidence import Excerpt
from codeloupe.verification.model import Sentence

Likeness = Callable[[str, tuple[str, ...]], list[float]]
"""The cosine of each text with a question."""


@dataclass(frozen=True)
class Point:
    sentences: tuple[Sentence, ...]
    relevance: float
    opening_suffices: bool = False

    @property
    def cited(self) -> Excerpt:
        return self.sentences[0].citations[0]

    def brief(self) -> "Point":
        return Point(self.sentences[:1], self.relevance) if self.opening_suffices else self


@dataclass(frozen=True)
class Sought:
    """The question, as something to measure candidate texts against."""

    text: str
    names: tuple[str, ...]
    rarity: dict[str, float]
    likeness: Likeness

    def coverage(self, text: str) -> float:
        return coverage(text, self.rarity)

    def similarities(self, texts: Sequence[str]) -> list[float]:
        return self.likeness(self.text, tuple(texts))


def one_line(text: str) -> str:
    return " ".join(text.split())

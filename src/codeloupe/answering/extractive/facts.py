"""The sentences of documents that are likeliest to state the answer to a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from codeloupe.answering.extractive.points import Likeness
from codeloupe.answering.extractive.prose_points import pieces_of
from codeloupe.answering.findings import coverage
from codeloupe.encoders.extractive_qa import EXTRACTIVE_QA
from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.search.hits import Hit
from codeloupe.text.tokens import content_terms, stem, terms, words

_HITS_READ = 8
_WINDOWS_READ = 6
_COVERAGE_WEIGHT = 0.4
_SCORE_WEIGHT = 0.4
_NAMED_WEIGHT = 0.2
_MARGIN_WEIGHT = 0.02
# Margins of the model's best span over "no answer", in logits.
_CERTAIN = 4.0
_STATED = -3.0
_UNSTATED_FACT = -8.0
_UNSTATED_OTHER = -15.0  # it learnt to find short facts, not reasons or a yes
_NEARLY_THE_QUESTION = 0.7

_AUXILIARY = "do|does|did|is|are|was|were|will|would|can|could|should|must"
_ASKS_FOR_A_FACT = re.compile(
    r"\b(?:who|whom|whose|when|where|which|what(?! happens)"
    rf"|how (?!(?:{_AUXILIARY})\b))\b",
    re.IGNORECASE,
)
_ASKS_OTHERWISE = re.compile(
    rf"\W*(?:why|how (?:{_AUXILIARY})|what happens|{_AUXILIARY}|may|might|has|have)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Fact:
    hit: Hit
    piece: int
    similarity: float
    fitness: float
    margin: float

    @property
    def is_stated(self) -> bool:
        return self.margin > _STATED

    @property
    def is_certain(self) -> bool:
        return self.margin > _CERTAIN


@dataclass(frozen=True)
class _Candidate:
    hit: Hit
    sentences: list[str]
    at: int
    similarity: float
    fitness: float


def is_english_question(text: str) -> bool:
    return bool(_ASKS_OTHERWISE.match(text) or _ASKS_FOR_A_FACT.search(text))


def find_facts(
    question: str, hits: Sequence[Hit], rarity: dict[str, float], likeness: Likeness
) -> tuple[Fact, ...]:
    """Best first. Raises ModelUnavailableError where the model is not downloaded."""
    reader = EXTRACTIVE_QA.load()
    facts: list[Fact] = []
    read: set[tuple[str, int]] = set()
    for found in _candidates(question, hits[:_HITS_READ], rarity, likeness):
        hit = found.hit
        if (hit.id, found.at) in read:
            continue
        first = max(0, found.at - 1)  # a sentence often leans on its neighbours
        read |= {(hit.id, at) for at in range(first, found.at + 2)}
        title = f"{_title(hit)}: {hit.heading.split(HEADING_SEPARATOR)[-1]}."
        offset, margin = reader.best_sentence(
            question, title, found.sentences[first : found.at + 2]
        )
        fitness = found.fitness + _MARGIN_WEIGHT * margin
        facts.append(Fact(hit, first + offset, found.similarity, fitness, margin))
        if len(facts) == _WINDOWS_READ:
            break
    return tuple(sorted(facts, key=lambda fact: -fact.fitness))


def hold_no_answer(question: str, facts: Sequence[Fact]) -> bool:
    least = _UNSTATED_OTHER if _ASKS_OTHERWISE.match(question) else _UNSTATED_FACT
    return all(f.margin < least and f.similarity < _NEARLY_THE_QUESTION for f in facts)


def _candidates(
    question: str, hits: Sequence[Hit], rarity: dict[str, float], likeness: Likeness
) -> list[_Candidate]:
    # Words that name a document pick the file. They say nothing about which sentence it is.
    titles = {hit.id: set(terms(_title(hit))) for hit in hits}
    naming = [word for word in question.split() if any(_names(word, t) for t in titles.values())]
    rest = " ".join(word for word in question.split() if word not in naming)
    sought = {term: rarity[term] for term in content_terms(rest) if term in rarity}
    if not sought:
        rest, sought = question, rarity
    found = []
    for hit in hits:
        sentences = [piece.text for piece in pieces_of(hit)]
        named = sum(_names(word, titles[hit.id]) for word in naming) / (len(naming) or 1)
        of_hit = _SCORE_WEIGHT * hit.score / (hits[0].score or 1) + _NAMED_WEIGHT * named
        for at, similarity in enumerate(likeness(rest, tuple(sentences))):
            covered = coverage(f"{hit.heading} {sentences[at]}", sought)
            fitness = of_hit + similarity + _COVERAGE_WEIGHT * covered
            found.append(_Candidate(hit, sentences, at, similarity, fitness))
    return sorted(found, key=lambda candidate: -candidate.fitness)


def _names(word: str, title: set[str]) -> bool:
    """A file's name may run the parts of a word together: `e-bike's` names ebike.pdf."""
    parts = words(re.sub(r"['’]s\b", "", word))
    own = content_terms(" ".join(parts))
    return bool(own) and (title.issuperset(own) or stem("".join(parts).lower()) in title)


def _title(hit: Hit) -> str:
    return " ".join(words(PurePosixPath(hit.path).stem))

"""The passages of implementation that are nearest to a requirement, and which terms each has."""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from codeloupe.requirements.tracing.code import FUNCTION_KINDS, Code, CodeFile, ids_in, term_ids
from codeloupe.requirements.tracing.demands import Demand, Term
from codeloupe.requirements.tracing.stories import Story
from codeloupe.search.corpus import Corpus, Member
from codeloupe.search.query import Query, plain_query
from codeloupe.search.rules import Rules
from codeloupe.search.signals import NEIGHBOURS, Embed, gather
from codeloupe.storage.content import Field
from codeloupe.storage.generation import StoredPassage
from codeloupe.storage.keywords import Scores, idf

# A requirement avoids the code's own names, so a word in a path is more often chance.
_RULES = Rules(path=0.2, file=0.8)
_PASSAGES_READ = 16
_FILES_READ = 12
_RIVAL_FILES = 24
_SHARPNESS = 5.5
_MOST_NEIGHBOURS = 400
_SYNONYMS_IN_RANK = 0.3
_SHARE_IN_RANK = 1.0
_RARE_IN_RANK = 2.5
_NEAR_IN_RANK = 0.5
_SIZE_IN_RANK = 0.4
_NAME_IN_RANK = 0.5
_FUNCTION_IN_RANK = 0.5
_SYNONYM = 0.5
_ASIDE = 0.6
_WHOLE_IN_RANK = 0.7
_FIELDS_IN_RANK = {Field.FILE: 1.0, Field.PATH: 0.6, Field.TITLE: 0.7}


@dataclass(frozen=True)
class Candidate:
    member: Member
    file: CodeFile
    passage: StoredPassage
    rank: float
    cosine: float
    found: tuple[float, ...]
    """For each term: 1 if it is here, a half if a synonym is, or 0."""
    in_code: tuple[float, ...]
    """The same, with no regard to comments."""
    in_name: tuple[float, ...]
    """The same, in the names of its definitions and its file."""


def importance(term: Term) -> float:
    return term.naming * emphasis(term)


def emphasis(term: Term) -> float:
    return _ASIDE if term.is_aside else 1


def share(terms: Sequence[Term], found: Sequence[float]) -> float:
    """How much was found of what an implementation would be expected to mention."""
    return weighted(found, list(map(importance, terms)))


def weighted(values: Sequence[float], weights: Sequence[float]) -> float:
    return sum(w * value for w, value in zip(weights, values, strict=True)) / (sum(weights) or 1)


def found_in(
    terms: Sequence[Term], code: frozenset[int], said: frozenset[int] = frozenset()
) -> tuple[float, ...]:
    """A comment may put real code in other words, but cannot stand for an essential term."""

    def has(term: Term, stems: frozenset[str]) -> bool:
        ids = term_ids(stems)
        return not (ids.isdisjoint(code) and (term.is_essential or ids.isdisjoint(said)))

    return tuple(1 if has(t, t.stems) else _SYNONYM * has(t, t.synonyms) for t in terms)


class Implementation:
    """The code in scope, without its tests, examples and documentation."""

    def __init__(self, members: Sequence[Member], embed: Embed | None) -> None:
        self.corpus = Corpus(members)
        self.has_vectors = embed is not None and all(member.vectors for member in members)
        self._embed = embed if self.has_vectors else None
        self._rows = self.corpus.joined(lambda member: Code.of(member).rows)
        self._size = int(self._rows.sum())
        # Documentation is nearer to a requirement's wording than code is, and would crowd it out.
        self._neighbours = min(_MOST_NEIGHBOURS, NEIGHBOURS * len(self._rows) // self._size)
        self.rarity = functools.cache(self._rarity)

    def has(self, term: Term) -> bool:
        members = self.corpus.members
        return any(Code.of(member).has_any(member.generation, term.forms) for member in members)

    def nearest(self, demand: Demand) -> list[Candidate]:
        scores, cosines = self._scores(demand)
        rows = _best(scores, _PASSAGES_READ)
        found = [c for row in rows if (c := self._candidate(demand, row, scores, cosines))]
        near = Counter(candidate.file for candidate in found)
        rarities = [emphasis(term) * self.rarity(term.stems) for term in demand.terms]
        ranked = (
            replace(c, rank=c.rank + _merit(c, demand.terms, rarities, near[c.file])) for c in found
        )
        return sorted(ranked, key=lambda candidate: -candidate.rank)

    def best_keyword_score(self, demand: Demand) -> float:
        """In terms that occur once, so that it means the same for a code base of any size."""
        scores = self._keyword_scores(one for term in demand.terms for one in term.stems)
        return float(scores.max(initial=0, where=self._rows)) / idf(1, self.corpus.rows)

    def nearest_files(self, story: Story) -> list[Candidate]:
        """The best passage of each of the files that have the story's subject.

        A file's rank is its share of the odds, so it is low where many rivals are as good.
        """
        starts = self.corpus.joined(lambda m: np.diff(m.generation.file_of_row, prepend=-1) > 0)
        firsts = np.flatnonzero(starts)

        def by_file(scores: Scores) -> Scores:
            best: Scores = np.maximum.reduceat(scores * self._rows, firsts)
            return best / (best.max() or 1)

        scores, cosines = self._scores(story.whole)
        ranks = _WHOLE_IN_RANK * by_file(scores)
        for field, weight in _FIELDS_IN_RANK.items():
            ranks += weight * by_file(self._subject_scores(field, story))
        files = _best(ranks, _RIVAL_FILES)
        odds = np.exp(_SHARPNESS * ranks[files] / (ranks.max() or 1))
        ends = np.append(firsts[1:], len(scores))
        found = []
        for file, chance in zip(files[:_FILES_READ], odds / odds.sum(), strict=False):
            row = int(firsts[file] + scores[firsts[file] : ends[file]].argmax())
            if candidate := self._candidate(story.whole, row, scores, cosines):
                found.append(replace(candidate, rank=float(chance)))
        return found

    def _subject_scores(self, field: Field, story: Story) -> Scores:
        sought: dict[str, float] = {}
        for term, weight in zip(story.whole.terms, story.sought, strict=True):
            for one in sorted(term.forms):
                own = weight if one in term.stems else weight * _SYNONYMS_IN_RANK
                sought[one] = max(own, sought.get(one, 0))
        weights = {one: sought[one] * idf for one, idf in self.corpus.rarity(field, sought).items()}

        def of_member(member: Member) -> Scores:
            scores = member.generation.keywords[field].scores(weights)
            return scores[member.generation.file_of_row] if field.per_file else scores

        return self.corpus.joined(of_member)

    def _scores(self, demand: Demand) -> tuple[Scores, Scores]:
        stems = [one for term in demand.terms for one in sorted(term.stems)]
        numbers = [quantity.written.split()[0] for quantity in demand.quantities]
        query = Query(plain_query(demand.text).text, tuple(dict.fromkeys(stems + numbers)), ())
        signals = gather(self.corpus, query, self._embed, self._rows, _RULES, self._neighbours)
        scores = sum(signals.added.values()) + _SYNONYMS_IN_RANK * self._by_synonyms(demand)
        return scores * (self._rows & signals.related), signals.cosines

    def _by_synonyms(self, demand: Demand) -> Scores:
        scores = self._keyword_scores(one for term in demand.terms for one in term.synonyms)
        scaled: Scores = scores / (scores.max(initial=0, where=self._rows) or 1)
        return scaled

    def _keyword_scores(self, stems: Iterable[str]) -> Scores:
        weights = self.corpus.rarity(Field.PASSAGE, sorted(set(stems)))
        return self.corpus.joined(lambda m: m.generation.keywords[Field.PASSAGE].scores(weights))

    def _candidate(
        self, demand: Demand, row: int, scores: Scores, cosines: Scores
    ) -> Candidate | None:
        """None where only comments, to-dos or stubs have the requirement's words."""
        member, own_row = self.corpus.locate(row)
        generation = member.generation
        passage = generation.passage(own_row)
        file = Code.of(member).file(generation, int(generation.file_of_row[own_row]))
        code, said = file.terms_of(passage)
        # Code may be in English where its comments and its requirements are not.
        if not (code and any(found_in(demand.terms, code | said if demand.is_foreign else code))):
            return None
        code |= ids_in(f"{passage.heading} {passage.path} {file.language}")
        found, in_code = found_in(demand.terms, code, said), found_in(demand.terms, code)
        name = ids_in(f"{passage.heading} {passage.path.rpartition('/')[2]}")
        rank, cosine, in_name = (
            float(scores[row]),
            float(cosines[row]),
            found_in(demand.terms, name),
        )
        return Candidate(member, file, passage, rank, cosine, found, in_code, in_name)

    def _rarity(self, stems: frozenset[str]) -> float:
        """From near 0 for a word that is everywhere, to 1 for one that is nowhere."""
        rows = max(
            sum(
                int(Code.of(m).rows[m.generation.keywords[Field.PASSAGE].rows_with(one)].sum())
                for m in self.corpus.members
            )
            for one in stems
        )
        return idf(rows, self._size) / idf(0, self._size)


def _merit(
    candidate: Candidate, terms: Sequence[Term], rarities: Sequence[float], near: int
) -> float:
    """What reading a passage adds to its rank. A list of constants has words but does nothing.

    A file is likelier to be about the requirement if many of its passages are `near`, for its size.
    """
    functions = (symbol for symbol in candidate.file.symbols if symbol.kind in FUNCTION_KINDS)
    return (
        _SHARE_IN_RANK * share(terms, candidate.found)
        + _RARE_IN_RANK * weighted(candidate.found, rarities)
        + _NAME_IN_RANK * share(terms, candidate.in_name)
        + _FUNCTION_IN_RANK * any(map(candidate.passage.overlaps, functions))
        + _NEAR_IN_RANK * math.log(near)
        - _SIZE_IN_RANK * math.log(candidate.file.passages)
    )


def _best(scores: Scores, count: int) -> list[int]:
    rows = np.flatnonzero(scores > 0)
    if len(rows) > count:
        rows = rows[np.argpartition(-scores[rows], count)[:count]]
    return sorted(rows.tolist(), key=lambda row: (-scores[row], row))

"""Retrieves and re-ranks the passages of code that best match a requirement's query."""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from codeloupe.requirements.tracing.code_index import FUNCTION_KINDS, CodeFile, CodeIndex, ids_in
from codeloupe.requirements.tracing.overlap import emphasis, found_in, share, weighted
from codeloupe.requirements.tracing.query import Term, TraceQuery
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
_MOST_NEIGHBOURS = 400
SYNONYMS_IN_RANK = 0.3
_SHARE_IN_RANK = 1.0
_RARE_IN_RANK = 2.5
_NEAR_IN_RANK = 0.5
_SIZE_IN_RANK = 0.4
_NAME_IN_RANK = 0.5
_FUNCTION_IN_RANK = 0.5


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


class CodeRetriever:
    """Searches the code in scope, without its tests, examples and documentation."""

    def __init__(self, members: Sequence[Member], embed: Embed | None) -> None:
        self.corpus = Corpus(members)
        self.has_vectors = embed is not None and all(member.vectors for member in members)
        self._embed = embed if self.has_vectors else None
        self.rows = self.corpus.joined(lambda member: CodeIndex.of(member).rows)
        self._size = int(self.rows.sum())
        # Documentation is nearer to a requirement's wording than code is, and would crowd it out.
        self._neighbours = min(_MOST_NEIGHBOURS, NEIGHBOURS * len(self.rows) // self._size)
        self.rarity = functools.cache(self._rarity)

    def has(self, term: Term) -> bool:
        members = self.corpus.members
        return any(
            CodeIndex.of(member).has_any(member.generation, term.forms) for member in members
        )

    def nearest(self, query: TraceQuery) -> list[Candidate]:
        scores, cosines = self.scores(query)
        rows = best_of(scores, _PASSAGES_READ)
        found = [c for row in rows if (c := self.candidate(query, row, scores, cosines))]
        near = Counter(candidate.file for candidate in found)
        rarities = [emphasis(term) * self.rarity(term.stems) for term in query.terms]
        ranked = (
            replace(c, rank=c.rank + _rerank_bonus(c, query.terms, rarities, near[c.file]))
            for c in found
        )
        return sorted(ranked, key=lambda candidate: -candidate.rank)

    def best_keyword_score(self, query: TraceQuery) -> float:
        """In terms that occur once, so that it means the same for a code base of any size."""
        scores = self._keyword_scores(one for term in query.terms for one in term.stems)
        return float(scores.max(initial=0, where=self.rows)) / idf(1, self.corpus.rows)

    def scores(self, query: TraceQuery) -> tuple[Scores, Scores]:
        """For each passage, its score in a search for the requirement, and its cosine."""
        stems = [one for term in query.terms for one in sorted(term.stems)]
        numbers = [number.digits for number in query.numbers]
        search = Query(plain_query(query.text).text, tuple(dict.fromkeys(stems + numbers)), ())
        signals = gather(self.corpus, search, self._embed, self.rows, _RULES, self._neighbours)
        scores = sum(signals.added.values()) + SYNONYMS_IN_RANK * self._by_synonyms(query)
        return scores * (self.rows & signals.related), signals.cosines

    def _by_synonyms(self, query: TraceQuery) -> Scores:
        scores = self._keyword_scores(one for term in query.terms for one in term.synonyms)
        scaled: Scores = scores / (scores.max(initial=0, where=self.rows) or 1)
        return scaled

    def _keyword_scores(self, stems: Iterable[str]) -> Scores:
        weights = self.corpus.rarity(Field.PASSAGE, sorted(set(stems)))
        return self.corpus.joined(lambda m: m.generation.keywords[Field.PASSAGE].scores(weights))

    def candidate(
        self, query: TraceQuery, row: int, scores: Scores, cosines: Scores
    ) -> Candidate | None:
        """None where only comments, to-dos or stubs have the requirement's words."""
        member, own_row = self.corpus.locate(row)
        generation = member.generation
        passage = generation.passage(own_row)
        file = CodeIndex.of(member).file(generation, int(generation.file_of_row[own_row]))
        code, said = file.terms_of(passage)
        # Code may be in English where its comments and its requirements are not.
        if not (code and any(found_in(query.terms, code | said if query.is_foreign else code))):
            return None
        code |= ids_in(f"{passage.heading} {passage.path} {file.language}")
        found, in_code = found_in(query.terms, code, said), found_in(query.terms, code)
        name = ids_in(f"{passage.heading} {passage.path.rpartition('/')[2]}")
        rank, cosine = float(scores[row]), float(cosines[row])
        in_name = found_in(query.terms, name)
        return Candidate(member, file, passage, rank, cosine, found, in_code, in_name)

    def _rarity(self, stems: frozenset[str]) -> float:
        """From near 0 for a word that is everywhere, to 1 for one that is nowhere."""
        rows = max(
            sum(
                int(CodeIndex.of(m).rows[m.generation.keywords[Field.PASSAGE].rows_with(one)].sum())
                for m in self.corpus.members
            )
            for one in stems
        )
        return idf(rows, self._size) / idf(0, self._size)


def _rerank_bonus(
    candidate: Candidate, terms: Sequence[Term], rarities: Sequence[float], near: int
) -> float:
    """What a passage's terms add to its search score. A function gains over a list of constants.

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


def best_of(scores: Scores, count: int) -> list[int]:
    rows = np.flatnonzero(scores > 0)
    if len(rows) > count:
        rows = rows[np.argpartition(-scores[rows], count)[:count]]
    return sorted(rows.tolist(), key=lambda row: (-scores[row], row))

"""Traces a long requirement to whole files: ranks them by its topic, and gives a verdict."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from codeloupe.requirements.tracing.code_index import CodeIndex, ids_in, term_ids
from codeloupe.requirements.tracing.definitions import GraphOf
from codeloupe.requirements.tracing.features import NEAR
from codeloupe.requirements.tracing.long_requirements import LongRequirement
from codeloupe.requirements.tracing.model import Verdict
from codeloupe.requirements.tracing.overlap import found_in, share, weighted
from codeloupe.requirements.tracing.retriever import (
    SYNONYMS_IN_RANK,
    Candidate,
    CodeRetriever,
    best_of,
)
from codeloupe.requirements.tracing.scoring import Assessment, missing_terms, unmentioned_terms
from codeloupe.search.corpus import Corpus, Member
from codeloupe.storage.content import Field
from codeloupe.storage.keywords import Scores

_WHOLE_IN_RANK = 0.7
_FIELDS_IN_RANK = {Field.FILE: 1.0, Field.PATH: 0.6, Field.TITLE: 0.7}
_FILES_RANKED = 24
_SHARPNESS = 5.5
"""From a file's score, as a share of the best, to its log-odds of being a right one."""
_NEIGHBOURS_IN_RANK = 1.5
_HUB = 8
"""A file with more neighbours than this gains less from each."""
_FILES_READ = 12
_LEAST_CHANCE = 0.06
_MOST_LINKED = 8
_STEP_TRACED = 0.4
_TOPIC_SHARE_FOR = {Verdict.EVIDENCE: 0.38, Verdict.PARTIAL: 0.18, Verdict.NONE: 0}
_LEAST_TOPIC_IN_CODE = 0.15
_RESPONSE_TIME_UNITS = ("millisecond", "second")


def nearest_files(
    requirement: LongRequirement, retriever: CodeRetriever, graph_of: GraphOf
) -> list[Candidate]:
    """The best passage of each file. Its rank is its chance, by its words or with its ties too."""
    starts = retriever.corpus.joined(lambda m: np.diff(m.generation.file_of_row, prepend=-1) > 0)
    firsts = np.flatnonzero(starts)

    def by_file(scores: Scores) -> Scores:
        best: Scores = np.maximum.reduceat(scores * retriever.rows, firsts)
        return best / (best.max() or 1)

    scores, cosines = retriever.scores(requirement.whole)
    ranks = _WHOLE_IN_RANK * by_file(scores)
    for field, weight in _FIELDS_IN_RANK.items():
        ranks += weight * by_file(_topic_scores(requirement, retriever.corpus, field))
    ranks /= ranks.max() or 1
    by_words = _chances(ranks)
    for file, support in _support(by_words, firsts, retriever, graph_of).items():
        ranks[file] += _NEIGHBOURS_IN_RANK * support
    chances = by_words | {f: max(p, by_words.get(f, 0)) for f, p in _chances(ranks).items()}
    ends = np.append(firsts[1:], len(scores))
    found = []
    for file, chance in sorted(chances.items(), key=lambda pair: -pair[1])[:_FILES_READ]:
        row = int(firsts[file] + scores[firsts[file] : ends[file]].argmax())
        if candidate := retriever.candidate(requirement.whole, row, scores, cosines):
            found.append(replace(candidate, rank=chance))
    return found


def likely_files(nearest: Sequence[Candidate]) -> list[Candidate]:
    """Where many files are about as near, few are likely. The best is always kept."""
    likely = sum(candidate.rank >= _LEAST_CHANCE for candidate in nearest)
    return list(nearest[: min(max(likely, 1), _MOST_LINKED)])


def assess_files(
    requirement: LongRequirement, files: Sequence[Candidate], retriever: CodeRetriever
) -> Assessment:
    """The topic's terms must occur together. The steps may be spread over all the files."""
    whole, foreground, topic = (
        requirement.whole,
        requirement.foreground(requirement.whole),
        requirement.topic_weights,
    )
    missing = missing_terms(foreground, retriever)
    if not files:
        return Assessment(verdict=Verdict.NONE, missing=missing, missing_numbers=whole.numbers)
    in_files = [candidate.file.terms | ids_in(candidate.file.path) for candidate in files]
    in_passage = max(weighted(candidate.found, topic) for candidate in files[:NEAR])
    in_file = max(weighted(found_in(whole.terms, terms), topic) for terms in in_files[:NEAR])
    verdict = next(
        v for v, least in _TOPIC_SHARE_FOR.items() if (in_passage + in_file) / 2 >= least
    )
    in_code = frozenset().union(*in_files)
    numbers = tuple(
        number
        for number in whole.numbers
        if term_ids(number.names).isdisjoint(in_code)
        and all(number.values.isdisjoint(candidate.file.numbers) for candidate in files)
    )
    # A use case often ends with how quick it must be, which no code spells out.
    lacks = [n for n in numbers if not (requirement.is_use_case and n.unit in _RESPONSE_TIME_UNITS)]
    is_only_in_comments = in_file < _LEAST_TOPIC_IN_CODE
    if verdict is Verdict.EVIDENCE and (
        lacks or is_only_in_comments or any(t.is_essential for t in missing)
    ):
        verdict = Verdict.PARTIAL
    said = frozenset().union(*(c.file.terms_of(c.passage)[1] for c in files))
    untraced = tuple(
        step.text
        for step in map(requirement.foreground, requirement.steps)
        if step.terms and share(step.terms, found_in(step.terms, in_code, said)) < _STEP_TRACED
    )
    by_topic = sorted(zip(topic, whole.terms, files[0].found, strict=True), key=lambda t: -t[0])
    found = tuple(
        t for _, t, is_found in by_topic if is_found and t.key not in requirement.background
    )
    return Assessment(
        verdict=verdict,
        found=found,
        missing=tuple(t for t in missing if t.is_essential or t not in found)
        + unmentioned_terms(foreground, retriever, verdict),
        missing_numbers=numbers,
        untraced_steps=untraced,
    )


def _chances(ranks: Scores) -> dict[int, float]:
    """For the best files in order, a softmax over their ranks."""
    files = best_of(ranks, _FILES_RANKED)
    odds = np.exp(_SHARPNESS * ranks[files] / (ranks.max() or 1))
    return dict(zip(files, (odds / odds.sum()).tolist(), strict=True))


def _support(
    chances: Mapping[int, float],
    firsts: NDArray[np.intp],
    retriever: CodeRetriever,
    graph_of: GraphOf,
) -> dict[int, float]:
    """For each file, the chances of the files that it uses or is used by, less the greatest.

    A use case runs through layers whose words differ. A file that is tied to several good matches
    is likely one of those layers, but a single good match has many neighbours that are not.
    """

    def neighbours(file: int) -> list[int]:
        member, row = retriever.corpus.locate(int(firsts[file]))
        generation = member.generation
        path = generation.files[generation.file_of_row[row]].path
        rows = CodeIndex.of(member).neighbours(generation, graph_of(generation.source), path)
        return [int(np.searchsorted(firsts, firsts[file] - row + other)) for other in rows]

    tied: dict[int, list[float]] = defaultdict(list)
    for file, chance in chances.items():
        for other in neighbours(file):
            tied[other].append(chance)
    return {
        file: (sum(each) - max(each)) * math.sqrt(_HUB / max(len(neighbours(file)), _HUB))
        for file, each in tied.items()
        if len(each) > 1
    }


def _topic_scores(requirement: LongRequirement, corpus: Corpus, field: Field) -> Scores:
    by_stem: dict[str, float] = {}
    for term, weight in zip(requirement.whole.terms, requirement.search_weights, strict=True):
        for one in sorted(term.forms):
            own = weight if one in term.stems else weight * SYNONYMS_IN_RANK
            by_stem[one] = max(own, by_stem.get(one, 0))
    weights = {one: by_stem[one] * idf for one, idf in corpus.rarity(field, by_stem).items()}

    def of_member(member: Member) -> Scores:
        scores = member.generation.keywords[field].scores(weights)
        return scores[member.generation.file_of_row] if field.per_file else scores

    return corpus.joined(of_member)

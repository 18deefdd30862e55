"""Tracing a story: the files that have its subject, and whether they amount to it."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from codeloupe.requirements.tracing.candidates import (
    SYNONYMS_IN_RANK,
    Candidate,
    Implementation,
    best_of,
)
from codeloupe.requirements.tracing.code import ids_in, term_ids
from codeloupe.requirements.tracing.features import NEAR
from codeloupe.requirements.tracing.model import Verdict
from codeloupe.requirements.tracing.overlap import found_in, share, weighted
from codeloupe.requirements.tracing.scoring import Weighing, missing_terms, unheard_of
from codeloupe.requirements.tracing.stories import Story
from codeloupe.search.corpus import Corpus, Member
from codeloupe.storage.content import Field
from codeloupe.storage.keywords import Scores

_WHOLE_IN_RANK = 0.7
_FIELDS_IN_RANK = {Field.FILE: 1.0, Field.PATH: 0.6, Field.TITLE: 0.7}
_RIVALS = 24
_SHARPNESS = 5.5
"""From a file's score, as a share of the best, to its log-odds of being a right one."""
_FILES_READ = 12
_LEAST_CHANCE = 0.06
_MOST_LINKED = 8
_STEP_TRACED = 0.4
_SUBJECT_FOR = {Verdict.EVIDENCE: 0.38, Verdict.PARTIAL: 0.18, Verdict.NONE: 0}
_LEAST_SUBJECT_IN_CODE = 0.15
_RESPONSE_TIME = re.compile(r"\d ?(?:ms|(?:milli)?seconds?)$")


def nearest_files(story: Story, code: Implementation) -> list[Candidate]:
    """The best passage of each file. Its rank is the file's share of the odds among its rivals."""
    starts = code.corpus.joined(lambda m: np.diff(m.generation.file_of_row, prepend=-1) > 0)
    firsts = np.flatnonzero(starts)

    def by_file(scores: Scores) -> Scores:
        best: Scores = np.maximum.reduceat(scores * code.rows, firsts)
        return best / (best.max() or 1)

    scores, cosines = code.scores(story.whole)
    ranks = _WHOLE_IN_RANK * by_file(scores)
    for field, weight in _FIELDS_IN_RANK.items():
        ranks += weight * by_file(_subject_scores(story, code.corpus, field))
    files = best_of(ranks, _RIVALS)
    odds = np.exp(_SHARPNESS * ranks[files] / (ranks.max() or 1))
    ends = np.append(firsts[1:], len(scores))
    found = []
    for file, chance in zip(files[:_FILES_READ], odds / odds.sum(), strict=False):
        row = int(firsts[file] + scores[firsts[file] : ends[file]].argmax())
        if candidate := code.candidate(story.whole, row, scores, cosines):
            found.append(replace(candidate, rank=float(chance)))
    return found


def likely_files(nearest: Sequence[Candidate]) -> list[Candidate]:
    """Where many files are about as near, few are likely. The best is always kept."""
    likely = sum(candidate.rank >= _LEAST_CHANCE for candidate in nearest)
    return list(nearest[: min(max(likely, 1), _MOST_LINKED)])


def weigh_story(story: Story, files: Sequence[Candidate], code: Implementation) -> Weighing:
    """Its subject must meet in one place. Its steps may be spread over all the files."""
    whole, told, subject = story.whole, story.foreground(story.whole), story.subject
    missing = missing_terms(told, code)
    if not files:
        return Weighing(verdict=Verdict.NONE, missing=missing, missing_numbers=whole.quantities)
    in_files = [candidate.file.terms | ids_in(candidate.file.path) for candidate in files]
    in_passage = max(weighted(candidate.found, subject) for candidate in files[:NEAR])
    in_file = max(weighted(found_in(whole.terms, terms), subject) for terms in in_files[:NEAR])
    verdict = next(v for v, least in _SUBJECT_FOR.items() if (in_passage + in_file) / 2 >= least)
    in_code = frozenset().union(*in_files)
    numbers = tuple(
        quantity
        for quantity in whole.quantities
        if term_ids(quantity.names).isdisjoint(in_code)
        and all(quantity.values.isdisjoint(candidate.file.numbers) for candidate in files)
    )
    # A use case often ends with how quick it must be, which no code spells out.
    lacks = [n for n in numbers if not (story.is_use_case and _RESPONSE_TIME.search(n.written))]
    is_all_talk = in_file < _LEAST_SUBJECT_IN_CODE
    if verdict is Verdict.EVIDENCE and (
        lacks or is_all_talk or any(t.is_essential for t in missing)
    ):
        verdict = Verdict.PARTIAL
    said = frozenset().union(*(c.file.terms_of(c.passage)[1] for c in files))
    untraced = tuple(
        step.text
        for step in map(story.foreground, story.steps)
        if step.terms and share(step.terms, found_in(step.terms, in_code, said)) < _STEP_TRACED
    )
    by_subject = sorted(zip(subject, whole.terms, files[0].found, strict=True), key=lambda t: -t[0])
    found = tuple(t for _, t, is_found in by_subject if is_found and t.key not in story.background)
    return Weighing(
        verdict=verdict,
        found=found,
        missing=tuple(t for t in missing if t.is_essential or t not in found)
        + unheard_of(told, code, verdict),
        missing_numbers=numbers,
        untraced_steps=untraced,
    )


def _subject_scores(story: Story, corpus: Corpus, field: Field) -> Scores:
    sought: dict[str, float] = {}
    for term, weight in zip(story.whole.terms, story.sought, strict=True):
        for one in sorted(term.forms):
            own = weight if one in term.stems else weight * SYNONYMS_IN_RANK
            sought[one] = max(own, sought.get(one, 0))
    weights = {one: sought[one] * idf for one, idf in corpus.rarity(field, sought).items()}

    def of_member(member: Member) -> Scores:
        scores = member.generation.keywords[field].scores(weights)
        return scores[member.generation.file_of_row] if field.per_file else scores

    return corpus.joined(of_member)

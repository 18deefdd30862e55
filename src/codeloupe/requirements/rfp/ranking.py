"""Scores for the case studies, and their fit by category."""

from collections.abc import Iterable, Sequence

from codeloupe.requirements.model import Category, Level, Requirement
from codeloupe.requirements.rfp.library import LibraryEntry
from codeloupe.requirements.rfp.model import CaseStudy, Cover, Fit, Match

_WEIGHTS = {Level.MUST: 3, Level.SHOULD: 2, Level.MAY: 1}
_CREDIT = {Cover.FULL: 1.0, Cover.PARTIAL: 0.5, Cover.RELATED: 0.0}


def work_requirements(requirements: Iterable[Requirement]) -> list[Requirement]:
    """No past project answers a rule about the form of the bid, and a repeat counts once."""
    return [
        r
        for r in requirements
        if r.category is not Category.SUBMISSION and not (r.repeats or r.is_standard_clause)
    ]


def ranked(entries: Iterable[LibraryEntry], asked: Sequence[Requirement]) -> tuple[CaseStudy, ...]:
    studies = (
        CaseStudy(
            source=entry.source,
            path=entry.path,
            title=entry.title,
            score=_score(entry.matches, asked),
            matches=tuple(entry.matches),
        )
        for entry in entries
    )
    return tuple(
        sorted(
            studies, key=lambda study: (-study.score, -len(study.matches), study.source, study.path)
        )
    )


def best_matches(studies: Sequence[CaseStudy]) -> dict[str, tuple[CaseStudy, Match]]:
    """For each requirement's id, the highest-ranked case study among those that cover it best."""
    best: dict[str, tuple[CaseStudy, Match]] = {}
    for cover in Cover:
        for study in studies:
            for match in study.covering(cover):
                best.setdefault(match.requirement.id, (study, match))
    return best


def fit(studies: Sequence[CaseStudy], asked: Sequence[Requirement]) -> tuple[Fit, ...]:
    best, fits = best_matches(studies), []
    for category in Category:
        if among := [requirement for requirement in asked if requirement.category is category]:
            covers = [best[r.id][1].cover for r in among if r.id in best]
            fits.append(
                Fit(
                    category=category,
                    requirements=len(among),
                    covered=covers.count(Cover.FULL),
                    partly=covers.count(Cover.PARTIAL),
                    related=covers.count(Cover.RELATED),
                    scores=tuple(_score(study.matches, among) for study in studies),
                )
            )
    return tuple(fits)


def _score(matches: Iterable[Match], asked: Sequence[Requirement]) -> float:
    weights = {requirement.id: _WEIGHTS[requirement.level] for requirement in asked}
    earned = sum(weights.get(m.requirement.id, 0) * _CREDIT[m.cover] for m in matches)
    return earned / max(sum(weights.values()), 1)

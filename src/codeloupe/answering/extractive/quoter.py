"""The answer with no model: the best definitions, docstrings and quotations, arranged."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from codeloupe.answering.code_points import code_point
from codeloupe.answering.extractive.facts import Fact
from codeloupe.answering.extractive.points import Likeness, Point, Sought
from codeloupe.answering.extractive.prose_points import prose_point
from codeloupe.answering.findings import Finding, last_name
from codeloupe.answering.intents.request import topic
from codeloupe.evidence import Place
from codeloupe.reading.filetypes import Category, type_at
from codeloupe.search.hits import Hit
from codeloupe.search.searcher import Searcher
from codeloupe.storage.generation import Generation
from codeloupe.text.markdown import code_span
from codeloupe.tools.value_readers import uses_in
from codeloupe.verification.model import Form, Sentence, computed, taken

_MOST_POINTS = 5
_POINTS_FOR_A_NAME = 2
_POINTS_PER_SIDE = 2
_POINTS_IN_FULL = 2
_CLOSE_POINTS = 3
_PLACES_OFFERED = 3
_LEAST_SHARE_OF_BEST_SCORE = 0.45
_LEAST_SHARE_OF_BEST_RELEVANCE = 0.65
_LEAST_FROM_ANOTHER_SOURCE = 0.75  # there, a shared word is more often a coincidence
_MOST_MENTIONS = 8
_LONGEST_LINE = 300


class Quoter:
    """Made for one question, so a passage that was weighed is not embedded again to quote it."""

    def __init__(self, searcher: Searcher) -> None:
        self.likeness: Likeness = functools.cache(searcher.similarities)

    def answer(
        self, findings: Sequence[Finding], facts: Sequence[Fact] = ()
    ) -> tuple[Sentence, ...]:
        points = (point for finding in findings for point in self.points(finding, facts))
        return tuple(dict.fromkeys(sentence for point in points for sentence in point.sentences))

    def mentions(self, name: str, finding: Finding) -> tuple[Sentence, ...]:
        """One line from each definition that spells a name, leaving out imports and comments."""
        bare = last_name(name)
        found: dict[tuple[str, str], tuple[Sentence, ...]] = {}
        for hit in finding.results.hits:
            generation = finding.results.generations[hit.source]
            symbols = [s for s in generation.symbols(generation.file(hit.path)) if s.overlaps(hit)]
            for number, line, around in uses_in(hit.text, hit.start_line, bare, symbols):
                if any(symbol.name == bare for symbol in around):
                    continue
                user = code_span(around[-1].qualified if around else hit.path)
                cited = hit.lines(number, number)
                point = computed(
                    f"{user} mentions it:", Form.PROSE, cited, reason="found by its name"
                )
                code = taken(line.strip()[:_LONGEST_LINE], Form.CODE, cited)
                found.setdefault((hit.path, user), (point, code))
        return tuple(sentence for point in [*found.values()][:_MOST_MENTIONS] for sentence in point)

    def points(self, finding: Finding, facts: Sequence[Fact] = ()) -> list[Point]:
        """The best point, those that are nearly as relevant, and the next best places in brief."""
        query, sought = finding.lookup.query, self._sought(finding)
        about_a_name = query.names and len(topic(query.text).split()) <= len(query.names) + 1
        most = _POINTS_FOR_A_NAME if about_a_name else _MOST_POINTS
        if finding.lookup.side:
            most = 1 if finding.lookup.aspects or query.names else _POINTS_PER_SIDE
        if facts:
            candidates = _of_facts(facts, sought)
        else:
            candidates = _in_rank_order(_strong_hits(finding), sought, finding.results.generations)
        is_settled = most < _MOST_POINTS or (bool(facts) and facts[0].is_certain)
        points: dict[str, Point] = {}
        for point in _worth_showing(candidates, places=0 if is_settled else _PLACES_OFFERED):
            in_full = len(points) < _POINTS_IN_FULL
            points.setdefault(point.sentences[0].text, point if in_full else point.brief())
        return list(points.values())[:most]

    def opening(self, finding: Finding) -> tuple[Sentence, ...]:
        """The first point that `answer` would give, for which only the best file is read."""
        hits = _strong_hits(finding)
        first = [hit for hit in hits if _part(hit) == _part(hits[0])]
        points = _in_rank_order(first, self._sought(finding), finding.results.generations)
        return points[0].sentences if points else ()

    def _sought(self, finding: Finding) -> Sought:
        query = finding.lookup.query
        return Sought(query.text, query.names, finding.results.rarity, self.likeness)


def _strong_hits(finding: Finding) -> list[Hit]:
    hits = finding.results.hits
    return [hit for hit in hits if hit.score >= _LEAST_SHARE_OF_BEST_SCORE * hits[0].score]


def _part(place: Place) -> tuple[str, str, int | None]:
    """The file, or the page of it, that a place is in."""
    return place.source, place.path, place.page


def _worth_showing(candidates: Sequence[Point], places: int) -> Iterator[Point]:
    """Unless one place settles it, the reader gets a few, and a guide does not count as one."""
    kept: list[Point] = []
    offered: set[tuple[str, str, int | None]] = set()
    for point in candidates:
        cited = point.cited
        same_source = cited.source == candidates[0].cited.source
        share = _LEAST_SHARE_OF_BEST_RELEVANCE if same_source else _LEAST_FROM_ANOTHER_SOURCE
        is_close = point.relevance >= share * max((other.relevance for other in kept), default=0)
        place = _part(cited)
        is_new = place not in offered and type_at(cited).category is not Category.PROSE
        is_offered = is_new and same_source and len(offered) < places
        if not kept or is_offered or (is_close and len(kept) < _CLOSE_POINTS):
            kept.append(point)
            offered |= {place} if is_new else set()
            yield point


def _of_facts(facts: Sequence[Fact], sought: Sought) -> list[Point]:
    """Quoted by the whole question, even if that embeds them again: it picks better sentences."""
    first_of_hit = {fact.hit.id: fact for fact in reversed(facts)}
    points = (
        prose_point(fact.hit, sought, fact.piece if fact.is_stated else None)
        for fact in facts
        if first_of_hit[fact.hit.id] is fact
    )
    return list(filter(None, points))


def _in_rank_order(
    hits: Sequence[Hit], sought: Sought, generations: Mapping[str, Generation]
) -> list[Point]:
    """Search orders the files and pages. Within each, the most relevant point goes first."""
    places, by_place = [], defaultdict(list)
    for hit in hits:
        is_code = type_at(hit).category in (Category.CODE, Category.DATA)
        point = (
            code_point(hit, sought, generations[hit.source])
            if is_code
            else prose_point(hit, sought)
        )
        if point:
            places.append(_part(hit))
            by_place[places[-1]].append((hit.defines_name, point.relevance, -len(places), point))
    for points in by_place.values():
        points.sort()
    return [by_place[place].pop()[-1] for place in places]

"""Tracing with no model."""

import functools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from codeloupe.encoders.embedder import EmbedderError, Vectors, load_embedder
from codeloupe.errors import CodeloupeError, StorageError
from codeloupe.graph.model import bare_name
from codeloupe.requirements.categories import categorise
from codeloupe.requirements.model import Category, Requirement
from codeloupe.requirements.tracing import reasons
from codeloupe.requirements.tracing.candidates import Candidate, Implementation
from codeloupe.requirements.tracing.code import Code
from codeloupe.requirements.tracing.model import Link, TraceRow, Verdict
from codeloupe.requirements.tracing.query_terms import Demand, demand
from codeloupe.requirements.tracing.reaching import tests_of
from codeloupe.requirements.tracing.scoring import Weighing, weigh
from codeloupe.requirements.tracing.stories import Stories, Story
from codeloupe.requirements.tracing.subjects import likely_files, nearest_files, weigh_story
from codeloupe.requirements.tracing.surroundings import links_in
from codeloupe.search.corpus import Member
from codeloupe.search.searcher import check_length
from codeloupe.storage.catalog import Scope, SourceRecord
from codeloupe.text.wording import valid_text
from codeloupe.tools.resources import Resources

_QUERY_TOKENS = 128
_CANDIDATES = 5
_BEHIND = 1.2
"""How far behind the best rank a link may be."""
_MOST_FILES = 3


class Leads:
    """The code in a scope, ready to be traced against."""

    def __init__(self, resources: Resources, scope: Scope) -> None:
        self._resources = resources
        records = [record for record in resources.store.in_scope(scope) if record.passages]
        members = [member for member in map(self._member, records) if Code.of(member).rows.any()]
        if not members:
            raise CodeloupeError(
                "There is no code in the chosen sources, only documents or tests. "
                "Ingest a code base, and trace against that."
            )
        self._members = {member.generation.source: member for member in members}
        self._graph_of = functools.cache(lambda source: resources.graphs.of(source).calls)
        self._code = Implementation(members, functools.lru_cache(1)(_embedded))
        self.has_vectors = self._code.has_vectors

    def rows(self, requirements: Sequence[Requirement | str]) -> list[TraceRow]:
        texts = [valid_text(r if isinstance(r, str) else r.statement) for r in requirements]
        for text in texts:
            check_length(text, self._resources.settings())
        stories = Stories(texts)
        return [
            self._row(text, None if isinstance(given, str) else given, stories.of(text))
            for text, given in zip(texts, requirements, strict=True)
        ]

    def tests(self, links: Sequence[Link], text: str) -> tuple[str, ...]:
        return tests_of(links, text, self._graph_of, self._members)

    def weighed(self, asked: Demand) -> tuple[list[Candidate], list[Candidate], Weighing]:
        """The nearest code, the part of it to link, and what that amounts to."""
        candidates = self._code.nearest(asked)
        linked = _leading(candidates)
        return candidates, linked, weigh(asked, candidates, self._code, self._graph_of)

    def _row(self, text: str, requirement: Requirement | None, story: Story | None) -> TraceRow:
        category = requirement.category if requirement else _category(text, story)
        if category.code_can_meet:
            return replace(self._traced(text, story), requirement=requirement)
        reason = f"Set apart: code cannot meet a {category} requirement."
        return TraceRow(text=text, requirement=requirement, reason=reason, set_apart=True)

    def _traced(self, text: str, story: Story | None) -> TraceRow:
        whole = story.whole if story else demand(text)
        if not whole.terms:
            return TraceRow(text=text, reason="It has no words that could be looked for in code.")
        if story:
            candidates = nearest_files(story, self._code)
            linked = likely_files(candidates)
            weighing = weigh_story(story, linked, self._code)
        else:
            candidates, linked, weighing = self.weighed(whole)
        links = _links(linked, whole)
        further = _links(candidates[len(linked) : _CANDIDATES], whole)
        others = [link for link in further if all(link.symbol != one.symbol for one in links)]
        nearest = (*links, *others)[: max(_CANDIDATES, len(links))]
        evidence = () if weighing.verdict is Verdict.NONE else links
        mentions = reasons.mentions_of(weighing.missing, list(self._members.values()))
        return TraceRow(
            text=text,
            verdict=weighing.verdict,
            reason=reasons.reason(weighing, nearest[0] if nearest else None, mentions),
            evidence=evidence,
            candidates=nearest,
            tests=self.tests(evidence, text),
            missing_terms=tuple(term.written for term in weighing.missing),
            missing_numbers=tuple(quantity.written for quantity in weighing.missing_numbers),
            mentions=mentions,
        )

    def _member(self, record: SourceRecord) -> Member:
        store, vectors = self._resources.store, None
        if self._resources.settings().embeddings and record.vectors:
            with suppress(EmbedderError, StorageError):  # `has_vectors` tells the page
                load_embedder()
                vectors = store.checked_vectors(record)
        return Member(store.generation(record), vectors, is_sample=False)


def _category(text: str, story: Story | None) -> Category:
    """A use case speaks of staff, prices and training as its subject, not as terms of a deal."""
    if story and story.is_use_case:
        return Category.FUNCTIONAL
    return categorise(story.steps[0].text if story else text)


def _embedded(text: str) -> Vectors:
    vector: Vectors = load_embedder().embed([text], _QUERY_TOKENS)[0]
    return vector


def _leading(candidates: Sequence[Candidate]) -> list[Candidate]:
    close = [one for one in candidates if one.rank >= candidates[0].rank - _BEHIND]
    kept = list(dict.fromkeys(candidate.file for candidate in close))[:_MOST_FILES]
    return [candidate for candidate in close if candidate.file in kept][: _MOST_FILES + 1]


def _links(candidates: Sequence[Candidate], whole: Demand) -> tuple[Link, ...]:
    """In order of rank, except that constants follow the code that does the work."""
    links: dict[tuple[str, str], Link] = {}
    for candidate in candidates:
        for link in links_in(candidate, whole):
            links.setdefault((link.source, link.symbol), link)
    return tuple(sorted(links.values(), key=lambda link: bare_name(link.symbol).isupper()))

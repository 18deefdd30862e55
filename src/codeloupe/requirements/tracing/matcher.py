"""Tracing with no language model: retrieves code for each requirement and scores the match.

A row that no model or person has judged is called a lead.
"""

import functools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from codeloupe.encoders.embedder import EMBEDDER, Vectors
from codeloupe.encoders.entailment import ENTAILMENT
from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.errors import CodeloupeError, StorageError
from codeloupe.graph.model import bare_name
from codeloupe.requirements.categories import categorise
from codeloupe.requirements.model import Category, Requirement
from codeloupe.requirements.tracing import reasons
from codeloupe.requirements.tracing.code_index import CodeIndex
from codeloupe.requirements.tracing.contradictions import contradiction
from codeloupe.requirements.tracing.definitions import links_in
from codeloupe.requirements.tracing.file_scoring import assess_files, likely_files, nearest_files
from codeloupe.requirements.tracing.long_requirements import LongRequirement, LongRequirements
from codeloupe.requirements.tracing.model import Link, TraceRow, Verdict
from codeloupe.requirements.tracing.query import TraceQuery, parse_query
from codeloupe.requirements.tracing.related_tests import tests_of
from codeloupe.requirements.tracing.retriever import Candidate, CodeRetriever
from codeloupe.requirements.tracing.scoring import Assessment, assess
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


class CodeMatcher:
    """Matches requirements with the code of the sources in a scope."""

    def __init__(self, resources: Resources, scope: Scope) -> None:
        self._resources = resources
        records = [record for record in resources.store.in_scope(scope) if record.passages]
        members = [
            member for member in map(self._member, records) if CodeIndex.of(member).rows.any()
        ]
        if not members:
            raise CodeloupeError(
                "There is no code in the chosen sources, only documents or tests. "
                "Ingest a code base, and trace against that."
            )
        self.members = {member.generation.source: member for member in members}
        self._graph_of = functools.cache(lambda source: resources.graphs.of(source).calls)
        self._retriever = CodeRetriever(members, functools.lru_cache(1)(_embedded))
        self.has_vectors = self._retriever.has_vectors
        settings = resources.settings()
        self.reads_messages = (
            settings.embeddings and settings.entailment and ENTAILMENT.is_downloaded
        )

    def rows(self, requirements: Sequence[Requirement | str]) -> list[TraceRow]:
        texts = [valid_text(r if isinstance(r, str) else r.statement) for r in requirements]
        for text in texts:
            check_length(text, self._resources.settings())
        long_requirements = LongRequirements(texts)
        return [
            self._row(text, None if isinstance(given, str) else given, long_requirements.of(text))
            for text, given in zip(texts, requirements, strict=True)
        ]

    def tests(self, links: Sequence[Link], text: str) -> tuple[str, ...]:
        return tests_of(links, text, self._graph_of, self.members)

    def search(self, words: str) -> tuple[Link, ...]:
        """The definitions that best match some words, however weakly."""
        query = parse_query(words)
        return _links(self._retriever.nearest(query)[:_CANDIDATES], query) if query.terms else ()

    def match(self, query: TraceQuery) -> tuple[list[Candidate], list[Candidate], Assessment]:
        """The retrieved candidates, those of them to link, and the assessment of the match."""
        candidates = self._retriever.nearest(query)
        linked = _top_candidates(candidates)
        return candidates, linked, assess(query, candidates, self._retriever, self._graph_of)

    def _row(
        self, text: str, requirement: Requirement | None, long: LongRequirement | None
    ) -> TraceRow:
        category = requirement.category if requirement else _category(text, long)
        if category.code_can_meet:
            return replace(self._traced(text, long), requirement=requirement)
        reason = f"Set apart: code cannot meet a {category} requirement."
        return TraceRow(text=text, requirement=requirement, reason=reason, set_apart=True)

    def _traced(self, text: str, long: LongRequirement | None) -> TraceRow:
        whole = long.whole if long else parse_query(text)
        if not whole.terms:
            return TraceRow(text=text, reason="It has no words that could be looked for in code.")
        if long:
            candidates = nearest_files(long, self._retriever, self._graph_of)
            linked = likely_files(candidates)
            assessment = assess_files(long, linked, self._retriever)
        else:
            candidates, linked, assessment = self.match(whole)
        links = _links(linked, whole)
        further = _links(candidates[len(linked) : _CANDIDATES], whole)
        others = [link for link in further if all(link.symbol != one.symbol for one in links)]
        nearest = (*links, *others)[: max(_CANDIDATES, len(links))]
        is_read = self.reads_messages and not (long or whole.is_foreign)
        is_claimed = assessment.verdict is Verdict.EVIDENCE
        if is_read and is_claimed and (message := contradiction(whole, nearest)):
            assessment = replace(assessment, verdict=Verdict.PARTIAL, contradicted_by=message)
        evidence = () if assessment.verdict is Verdict.NONE else links
        mentions = reasons.mentions_of(assessment.missing, list(self.members.values()))
        return TraceRow(
            text=text,
            verdict=assessment.verdict,
            reason=reasons.reason(assessment, nearest[0] if nearest else None, mentions),
            evidence=evidence,
            candidates=nearest,
            tests=self.tests(evidence, text),
            missing_terms=tuple(term.written for term in assessment.missing),
            missing_numbers=tuple(number.written for number in assessment.missing_numbers),
            mentions=mentions,
        )

    def _member(self, record: SourceRecord) -> Member:
        store, vectors = self._resources.store, None
        if self._resources.settings().embeddings and record.vectors:
            with suppress(ModelUnavailableError, StorageError):  # `has_vectors` tells the page
                EMBEDDER.load()
                vectors = store.checked_vectors(record)
        return Member(store.generation(record), vectors, is_sample=False)


def _category(text: str, long: LongRequirement | None) -> Category:
    """A use case speaks of staff, prices and training as its topic, not as contract terms."""
    if long and long.is_use_case:
        return Category.FUNCTIONAL
    return categorise(long.steps[0].text if long else text)


def _embedded(text: str) -> Vectors:
    vector: Vectors = EMBEDDER.load().embed([text], _QUERY_TOKENS)[0]
    return vector


def _top_candidates(candidates: Sequence[Candidate]) -> list[Candidate]:
    close = [one for one in candidates if one.rank >= candidates[0].rank - _BEHIND]
    kept = list(dict.fromkeys(candidate.file for candidate in close))[:_MOST_FILES]
    return [candidate for candidate in close if candidate.file in kept][: _MOST_FILES + 1]


def _links(candidates: Sequence[Candidate], whole: TraceQuery) -> tuple[Link, ...]:
    """In order of rank, except that constants follow the code that does the work."""
    links: dict[tuple[str, str], Link] = {}
    for candidate in candidates:
        for link in links_in(candidate, whole):
            links.setdefault((link.source, link.symbol), link)
    return tuple(sorted(links.values(), key=lambda link: bare_name(link.symbol).isupper()))

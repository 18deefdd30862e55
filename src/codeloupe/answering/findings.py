"""The searches behind an answer (`Lookup`), and their results with a relevance (`Finding`)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, zip_longest

import regex

from codeloupe.answering.intents.request import Request, topic
from codeloupe.errors import CodeloupeError
from codeloupe.search.hits import Hit, Results
from codeloupe.search.query import Condition, Filter, Query, parse_query, plain_query
from codeloupe.search.roles import Role
from codeloupe.search.searcher import Searcher
from codeloupe.storage.catalog import SourceRecord
from codeloupe.text.markdown import code_span
from codeloupe.text.tokens import terms, whole_word

_HITS = 10
_HITS_PER_ASPECT = 2
_MENTIONS = 30
_JUDGED_HITS = 5
_LEAST_RELEVANCE = 0.45
_SURE_RELEVANCE = 1.4
_USUAL_SIMILARITY = 0.25  # stands in where there are no vectors


@dataclass(frozen=True)
class Lookup:
    query: Query
    side: str = ""
    """The thing being compared that this is about."""
    aspects: tuple[str, ...] = ()
    aspect: str = ""
    """The one of them that this is about."""

    @property
    def sought(self) -> str:
        """What a refusal says was looked for."""
        return code_span(topic(self.query.text) or "that")


@dataclass(frozen=True)
class Finding:
    lookup: Lookup
    results: Results

    @cached_property
    def relevance(self) -> float:
        """How much of the question the best passage covers, by its words and by its meaning."""
        hits = self.results.hits
        has_vectors = any(hit.similarity for hit in hits)
        return max(
            (
                coverage(f"{hit.path} {hit.heading} {hit.text}", self.results.rarity)
                + (hit.similarity if has_vectors else _USUAL_SIMILARITY)
                for hit in hits[:_JUDGED_HITS]
            ),
            default=0,
        )

    @property
    def is_exact(self) -> bool:
        """Whether it found a definition or a phrase that the question spells out."""
        hits = self.results.hits
        defined = any(hit.defines_name for hit in hits)
        return defined or bool(hits and self.lookup.query.conditions)

    @property
    def is_enough(self) -> bool:
        return self.is_exact or self.relevance >= _LEAST_RELEVANCE

    @property
    def confidence(self) -> float:
        return min(1.0, max(self.relevance, float(self.is_exact)) / _SURE_RELEVANCE)


def coverage(text: str, rarity: dict[str, float]) -> float:
    """The share of a query's terms that a text has, rare terms counting for more."""
    present = set(terms(text))
    return sum(idf for term, idf in rarity.items() if term in present) / (sum(rarity.values()) or 1)


def plan_lookups(request: Request, literally: bool) -> tuple[Lookup, ...]:
    """Quotation marks and slashes are search operators at first, and then just text."""
    if request.sides:
        return tuple(Lookup(plain_query(side), side, request.aspects) for side in request.sides)
    try:
        return (Lookup((plain_query if literally else parse_query)(request.resolved)),)
    except CodeloupeError:  # what looked like a regular expression is not one
        return (Lookup(plain_query(request.resolved)),)


def look_up(lookup: Lookup, searcher: Searcher, records: Sequence[SourceRecord]) -> list[Finding]:
    """Return one finding, or for a side of a comparison one for each aspect that was found."""
    finding = Finding(lookup, searcher.run(lookup.query, records, _HITS))
    if not lookup.aspects or not finding.is_enough:
        return [finding]
    # The aspects are words that both sides share, so look for them in this side's file only.
    best = finding.results.hits[0]
    own_source = [record for record in records if record.name == best.source]
    own_file = (Filter("path", best.path, excludes=False),)
    found = []
    for aspect in lookup.aspects:
        text = aspect if best.role is Role.DOCUMENT else f"{lookup.side} {aspect}"
        query = replace(plain_query(text), filters=own_file)
        results = searcher.run(query, own_source, _HITS_PER_ASPECT)
        found.append(Finding(replace(lookup, query=query, aspect=aspect), results))
    return [one for one in found if one.is_enough] or [finding]


def last_name(name: str) -> str:
    return re.split(r"\.|::", name.strip(".:").removesuffix("()"))[-1]


def find_mentions(name: str, searcher: Searcher, records: Sequence[SourceRecord]) -> Finding:
    """Find the code that spells a name. That is a text match, not a resolved call."""
    kinds = (Filter("kind", role, excludes=False) for role in (Role.CODE, Role.TEST, Role.EXAMPLE))
    condition = Condition(regex.compile(whole_word(last_name(name))))
    query = replace(plain_query(name), names=(), filters=tuple(kinds), conditions=(condition,))
    return Finding(Lookup(query), searcher.run(query, records, _MENTIONS))


def merged_hits(findings: Sequence[Finding]) -> list[Hit]:
    """Take the findings' hits in turn, so that each side of a comparison is represented."""
    in_turn = chain.from_iterable(zip_longest(*(finding.results.hits for finding in findings)))
    return list({hit.id: hit for hit in in_turn if hit}.values())

"""Whether a passage about past work shows what a requirement asks for."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from codeloupe.evidence import Excerpt
from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.reading.structure.blocks import Kind
from codeloupe.reading.structure.parser import read_passage
from codeloupe.requirements.rfp.figures import figures, unmet_figures
from codeloupe.requirements.rfp.model import Cover, Match
from codeloupe.requirements.rfp.query import ExperienceQuery, term_of
from codeloupe.text.markdown import one_line
from codeloupe.text.patterns import any_of
from codeloupe.text.tokens import pieces, words
from codeloupe.text.wording import some_of

Similarity = Callable[[str, Sequence[str]], list[float]]

_NOT_DONE = any_of(
    r"shall must should will would plans?_to planned intends? hopes? roadmap not_yet todo "
    r"(?:did|do|does|have|has|had|could|was|were|is|are)(?:_not|n['’]t) cannot never_\w+ed lacked "
    r"(?:have|has|had|hold|was|is)_no out_of_scope"
)
_BEFORE_THE_WORK = any_of(r"challenges? problems? background situation next_steps future roadmap")
_EARLIER_VALUE = re.compile(r"\| (?:Before|Baseline|Previous)[^|]*", re.IGNORECASE)
_FULL_SHARE, _PARTIAL_SHARE, _LEAST_SHARE = 0.6, 0.45, 0.3
_CLOSE, _FAR = 0.6, 0.3
"""Cosines: a close sentence needs fewer of the same words, and a far one is a coincidence."""
_FEWEST_TERMS = 2
_CODE_LINES = 6
_WORDS_NAMED, _FIGURES_NAMED = 4, 2


@dataclass(frozen=True)
class Claim:
    """A sentence or table row that tells of something done."""

    place: Excerpt
    text: str
    terms: frozenset[str]
    is_code: bool = False


def claims_in_prose(passage: Excerpt) -> list[Claim]:
    """The client's old troubles, plans and things not done are no experience."""
    if _BEFORE_THE_WORK.search(passage.heading.rpartition(HEADING_SEPARATOR)[2]):
        return []
    return [
        Claim(statement.excerpts(passage.heading)[0], text, frozenset(map(term_of, words(text))))
        for block in read_passage(passage)
        if block.kind is not Kind.HEADING
        for statement in block.statements()
        if not _NOT_DONE.search(text := _EARLIER_VALUE.sub("", one_line(statement.text)))
    ]


def claims_in_code(passage: Excerpt) -> list[Claim]:
    starts = range(passage.start_line, passage.end_line + 1, _CODE_LINES)
    windows = (passage.lines(start, start + _CODE_LINES - 1) for start in starts)
    return [
        Claim(window, window.text, _code_terms(window.text), is_code=True) for window in windows
    ]


def best_match(
    query: ExperienceQuery, passages: Iterable[Sequence[Claim]], similarity: Similarity
) -> Match | None:
    """Judge the one or two sentences, of a single passage, that have most of the query's terms."""
    chosen = max(
        (_best_claims(query, claims) for claims in passages if claims),
        key=lambda claims: _rank(query, claims),
        default=(),
    )
    matched = _matched_terms(query, chosen)
    share = len(matched) / max(len(query.terms), 1)
    # In a long requirement, the standard that it names is a small share of the words.
    has_standard = any(term_of(words(name)[0]) in matched for name in query.standards)
    if len(matched) < min(_FEWEST_TERMS, len(query.terms)):
        return None
    if share < _LEAST_SHARE and not has_standard:
        return None
    text = " ".join(claim.text for claim in chosen)
    cosine = 0.0 if chosen[0].is_code else similarity(query.text, [text])[0]
    is_close = cosine >= _CLOSE
    if share < _PARTIAL_SHARE and not (is_close or has_standard):
        return None
    if share < _FULL_SHARE and 0 < cosine < _FAR:
        return None
    shortfalls = _shortfalls(query, matched, text)
    if chosen[0].is_code:
        shortfalls = ["is code that uses the same words, which is only a lead"]
    elif not shortfalls and share < (_PARTIAL_SHARE if is_close else _FULL_SHARE):
        shortfalls = [_lacks([word for term, word in query.terms.items() if term not in matched])]
    return Match(
        requirement=query.requirement,
        cover=Cover.PARTIAL if shortfalls else Cover.FULL,
        evidence=tuple(claim.place for claim in chosen),
        shortfall=f"The evidence {', and '.join(shortfalls)}." if shortfalls else "",
    )


def _code_terms(code: str) -> frozenset[str]:
    return frozenset(term_of(piece) for word in words(code) for piece in pieces(word))


def _matched_terms(query: ExperienceQuery, claims: Iterable[Claim]) -> set[str]:
    return {term for claim in claims for term in claim.terms if term in query.terms}


def _rank(query: ExperienceQuery, claims: Sequence[Claim]) -> tuple[float, int]:
    """Prose that comes near is better evidence than code with one more word."""
    weight = 0.6 if claims[0].is_code else 1
    return weight * len(_matched_terms(query, claims)), -len(claims)


def _best_claims(query: ExperienceQuery, claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """A neighbour is added when it completes the best sentence: a further term, or the figure."""
    at = max(range(len(claims)), key=lambda at: len(_matched_terms(query, [claims[at]])))
    best = claims[at]
    options: list[tuple[Claim, ...]] = [(best,)]
    if not best.is_code:
        starts = (start for start in (at, at - 1) if 0 <= start < len(claims) - 1)
        options += [tuple(claims[start : start + 2]) for start in starts]

    def worth(option: Sequence[Claim]) -> float:
        has_figure = any(
            any(figures(claim.text)) for claim in option if _matched_terms(query, [claim])
        )
        return (
            len(_matched_terms(query, option)) + (query.has_figure and has_figure) - len(option) / 2
        )

    return max(options, key=worth)


def _shortfalls(query: ExperienceQuery, matched: set[str], text: str) -> list[str]:
    squeezed = " ".join(words(text)).casefold()
    lacking = [
        name
        for name in query.names
        if not re.search(rf"\b{' '.join(words(name.removesuffix('s'))).casefold()}s?\b", squeezed)
    ]
    for pair in query.pairs:
        if len(absent := set(pair) - matched) == 1:
            lacking.append(query.terms[absent.pop()])
    named = [_lacks(list(dict.fromkeys(lacking)))] if lacking else []
    return [*named, *list(dict.fromkeys(unmet_figures(query.text, text)))[:_FIGURES_NAMED]]


def _lacks(missing: Sequence[str]) -> str:
    return f"does not mention {some_of([f'“{word}”' for word in missing], _WORDS_NAMED)}"

"""A rule that a claim shares enough words with its evidence to be about the same thing."""

import re
from collections.abc import Iterator, Set

from codeloupe.text.tokens import content_terms, terms
from codeloupe.tools.symbols import FUNCTION_KINDS
from codeloupe.verification.claims import Claim, Kind, Mention
from codeloupe.verification.evidence import CitedText, Evidence, Problem
from codeloupe.verification.vocabulary import term_match, topic_terms

_LEAST_SHARED = 0.3
_LEAST_IN_PROSE = 0.44
_LEAST_IN_LONG_CODE = 0.35
_LONG_PASSAGE = 15  # lines
_BEYOND_DOUBT = 0.65
_CLEARLY_BETTER = 0.3
_SHORTEST_WINDOW = 8
_MOST_LINES = 20_000


def word_overlap(claim: Claim, evidence: Evidence) -> float:
    """The share of a sentence's own words that the evidence has."""
    return _share(_own_words(claim), evidence.terms)


def window_overlap(claim: Claim, part: CitedText) -> float:
    """The best overlap within a few lines, since a long passage has many words by chance."""
    wanted = _own_words(claim)
    return max(_share(wanted, stretch) for stretch in part.stretches)


def off_topic(claim: Claim, evidence: Evidence) -> Problem | None:
    """Code rarely has a sentence's words, so a middling share fails only beside a better place."""
    around = {term for symbol in evidence.symbols for term in terms(symbol.qualified)}
    named = {term for name in claim.names for term in terms(name.text)}
    wanted = topic_terms(claim.text) - (around & named)
    shared, whole = _share(wanted, evidence.terms), word_overlap(claim, evidence)
    if shared >= _BEYOND_DOUBT or (not wanted and whole):
        return None
    rivals = (rival for part in evidence.parts for rival in _elsewhere(part, wanted, evidence))
    best, where = max(rivals, default=(0, ""))
    lacking = [word for word in claim.plain.split() if _is_lacking(word, wanted, evidence)]
    reason = "the cited text is about something else"
    if lacking:
        reason += f": it has nothing on {', '.join(w.strip('.,;:()') for w in lacking[:4])}"
    # Its numbers and strings are known to be here, which says more than its words could.
    has_value = any(map(_is_telling, claim.mentions))
    if not has_value and best >= max(_BEYOND_DOUBT, shared + _CLEARLY_BETTER) and len(lacking) > 1:
        return Problem(f"{reason}; {where} fits better", contradicts=False)
    # So does any name but that of the definition which is cited.
    own = {symbol.name for symbol in evidence.symbols}
    is_anchored = len(claim.names) > 1 or any(
        m.last not in own and m.kind is not Kind.QUANTITY for m in claim.mentions
    )
    if not (has_value or is_anchored) and _is_too_little(wanted, evidence):
        return Problem(reason, contradicts=False)
    loosely = _share(frozenset(content_terms(claim.text)), evidence.terms)
    return Problem(reason, contradicts=False) if max(whole, loosely) < _LEAST_SHARED else None


def _is_telling(mention: Mention) -> bool:
    has_unit = mention.quantity and mention.quantity.unit and not mention.quantity.is_spelled
    return bool(mention.kind is Kind.STRING or has_unit or re.search(r"\d\d", mention.text))


def _is_too_little(wanted: Set[str], evidence: Evidence) -> bool:
    """A page or a long passage has some of any sentence's words, so it must have more of them."""
    if evidence.is_code:
        lines = sum(part.excerpt.text.count("\n") + 1 for part in evidence.parts)
        if lines < _LONG_PASSAGE:
            return False
        shared, least = _share(wanted, evidence.terms), _LEAST_IN_LONG_CODE
    else:
        closest = (max(p.stretches, key=lambda s: _share(wanted, s)) for p in evidence.parts)
        shared, least = _share(wanted, set().union(*closest)), _LEAST_IN_PROSE
    lacking = sum(not term_match(term, evidence.terms) for term in wanted)
    return lacking > 1 and shared < (least if lacking > 2 else _LEAST_IN_LONG_CODE)


def _own_words(claim: Claim) -> frozenset[str]:
    return topic_terms(claim.text) or frozenset(content_terms(claim.text))


def _share(wanted: Set[str], present: Set[str]) -> float:
    return sum(term_match(term, present) for term in wanted) / len(wanted) if wanted else 0


def _is_lacking(word: str, wanted: Set[str], evidence: Evidence) -> bool:
    return any(term_match(term, evidence.terms) < 1 for term in wanted & set(terms(word)))


def _elsewhere(
    part: CitedText, wanted: Set[str], evidence: Evidence
) -> Iterator[tuple[float, str]]:
    """The word overlap and the label of each other page, or window of lines, in the file."""
    excerpt = part.excerpt
    if not part.is_code and excerpt.page:
        for page, text in evidence.sources.pages(excerpt).items():
            if page != excerpt.page:
                for line in text.split("\n"):
                    yield len(wanted & set(terms(line))) / max(1, len(wanted)), f"p. {page}"
        return
    lines = [wanted & set(terms(line)) for line in part.file_lines[:_MOST_LINES]]
    # A function's own docstring says in words what the cited part of its body does.
    for symbol in part.symbols:
        if symbol.kind in FUNCTION_KINDS and symbol.doc:
            said = set(symbol.doc.split())
            for at in range(max(0, symbol.start_line - 60), min(symbol.end_line, len(lines))):
                if said.issuperset(word for word in part.file_lines[at].split() if word.isalpha()):
                    lines[at] = set()
    size = max(_SHORTEST_WINDOW, excerpt.end_line - excerpt.start_line + 1)
    for at, found in enumerate(lines):
        if found and (at + size < excerpt.start_line or at >= excerpt.end_line):
            share = len(set().union(*lines[at : at + size])) / len(wanted)
            yield share, f"the text from line {at + 1}"

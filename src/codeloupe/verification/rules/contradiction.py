"""A rule against claims that prose contradicts: by a negation, an antonym, "may" or a limit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from codeloupe.text.markdown import CODE_SPAN
from codeloupe.text.negation import NEGATION
from codeloupe.text.quantities import Quantity, find_quantities
from codeloupe.text.synonyms import opposites
from codeloupe.text.tokens import STOP_WORDS, stem, terms
from codeloupe.verification.claims import Claim
from codeloupe.verification.evidence import Evidence, Problem, quote_text
from codeloupe.verification.vocabulary import CONDITION, topic_terms

_CLAUSE_EDGE = re.compile(
    r"[;:()|] ?|, (?:and|or|so|which|only|while)\b|(?=\b(?:if|when|unless|until|without)\b)"
    r"|,? (?:but|whereas|because|although|however|except|apart from|rather than|instead of"
    r"|so that|(?<! or )otherwise|and(?= (?:it|they|is|are|does|do|will|must|shall|may)\b))\b"
)
_CONTRAST = re.compile(r"([^,]{1,60}), (?:and )?not ([^,]{1,60}),(.+)")
_NO_DENIAL = re.compile(
    r"\b(?:no|not|never)(?: be| to)? (?:\w+ than|exceed\w*|only|limited to)|\bor not\b|\bno\. ?\d"
)
# These deny or restrict in ways that counting "not" cannot follow.
_HEDGED = re.compile(
    r"\b(?:preclud|prohibit|forbid|prevent|exclu|fail|refus|reject|skip|ignor|omit|avoid|disabl"
    r"|lack|exempt|den[iy]|optional|waive|bar(?:red|s)|free\b|non-?\w|un\w*(?:ed|able)\b|miss|empty"
    r"|zero\b|0 )"
)
_RESTRICTED = re.compile(r"\b(?:only|unless|until|without|except|apart from|other than)\b", re.I)
_MUST = re.compile(r"\b(?:must|shall|ha(?:s|ve) to|mandatory|(?:is|are) (?:required|obliged))\b")
_MAY = re.compile(
    r"\b(?:may|might|optional(?:ly)?|(?:is|are) not required|need not)\b(?! (?:not|only|\d))"
)
_MORE = r"(?:more|greater|longer|later|higher|larger) than|exceed(?:s|ing)?|over|above|after"
_LESS = r"(?:less|fewer|shorter|earlier|lower|smaller) than|under|below|before"
_LIMIT = re.compile(
    rf"\b(?:(?P<denied>no|not|never|cannot) (?:\w+ ){{0,3}}?)?"
    rf"(?:(?P<floor>{_MORE}|at least|minimum(?: of| is)?)"
    rf"|{_LESS}|at most|up to|within|maximum(?: of| is)?) (?:[a-z]{{3}} |[a-z -]{{3,20}} \(|\W)?$"
)
_LEAST_ALIGNED = 0.6
_NEARLY_AS_CLOSE = 0.8
_LEAST_COPIED = 0.7
_NEIGHBOURS = 2


@dataclass(frozen=True)
class Clause:
    text: str
    sentence: str

    @cached_property
    def terms(self) -> frozenset[str]:
        return topic_terms(self.text)

    @cached_property
    def denied(self) -> list[str]:
        """The first words that a negation governs."""
        text = _NO_DENIAL.sub("", self.text)
        found = list(NEGATION.finditer(text))
        after = terms(text[found[0].end() :]) if len(found) % 2 else []
        return [term for term in after if term in self.terms][:3]


def contradicted(claim: Claim, evidence: Evidence) -> Problem | None:
    stated = [clause for sentence in evidence.prose for clause in _clauses(sentence)]
    said = CODE_SPAN.sub(lambda span: re.sub(r"\W", " ", span[2]), claim.text)
    for clause in _clauses(said):
        aligned = _aligned(clause, stated, fewest=3 if evidence.is_code else 2)
        for differs, what in (
            (_in_negation, "the opposite"),
            (_in_strength, "it with another force"),
        ):
            if aligned and all(differs(clause, other) for other in aligned):
                quotation = quote_text(aligned[0].sentence, aligned[0].text)
                return Problem(f"the cited text says {what}: {quotation}")
    sentence = (
        _with_only_not_changed(said, evidence)
        or _with_antonym(said, evidence)
        or _with_other_limit(said, evidence)
    )
    return (
        Problem(f"the cited text says the opposite: {quote_text(sentence)}") if sentence else None
    )


def _clauses(sentence: str) -> Iterator[Clause]:
    text = sentence.casefold().replace("’", "'")
    readings = [text]
    if contrast := _CONTRAST.fullmatch(text):  # "A, not B, does it" says two things
        readings = [contrast[1] + contrast[3], f"not {contrast[2]}{contrast[3]}"]
    for reading in readings:
        if NEGATION.search(reading.partition(", which")[0]):  # the denial may reach into it
            reading = reading.replace(", which", " which", 1)
        for part in _CLAUSE_EDGE.split(reading):
            pieces = part.split(", ", 1) if CONDITION.match(part) else re.split(", (?=not )", part)
            yield from (Clause(piece, sentence) for piece in pieces if piece.strip())


def _aligned(clause: Clause, stated: list[Clause], fewest: int) -> list[Clause]:
    """The clauses of the evidence that say most nearly the same, the closest first."""
    ranked = sorted(stated, key=lambda other: -len(clause.terms & other.terms))
    best = len(clause.terms & ranked[0].terms) if ranked else 0
    if best < max(fewest, _LEAST_ALIGNED * len(clause.terms)):
        return []
    return [other for other in ranked if len(clause.terms & other.terms) > _NEARLY_AS_CLOSE * best]


def _in_negation(claimed: Clause, stated: Clause) -> bool:
    denying, affirming = (claimed, stated) if claimed.denied else (stated, claimed)
    if not denying.denied or NEGATION.search(affirming.text):
        return False
    if CONDITION.match(claimed.text) or CONDITION.match(stated.text):
        return False
    if set(_HEDGED.findall(claimed.text)) != set(_HEDGED.findall(stated.text)):
        return False
    # "Not unless" says what "only if" does, and "not before" what "after" does.
    is_conditional = _RESTRICTED.search(affirming.sentence) or CONDITION.search(affirming.sentence)
    if is_conditional and (
        _RESTRICTED.search(denying.sentence) or CONDITION.search(denying.sentence)
    ):
        return _conditions(claimed) == _conditions(stated) and _shares_denied(denying, affirming)
    one, other = set(_sequence(denying.text)), set(_sequence(affirming.text))
    if any(opposites(word) & other - one for word in one):
        return False
    is_limited = re.search(r"\b(?:only|before|after)\b", affirming.text) and _RESTRICTED.search(
        denying.sentence
    )
    return not is_limited and _shares_denied(denying, affirming)


def _conditions(clause: Clause) -> tuple[list[str], frozenset[str]]:
    """The small words that shape the rest of a clause's sentence, and what the rest is about."""
    rest = clause.sentence.casefold().replace(clause.text, " ")
    shaping = (CONDITION, _RESTRICTED, NEGATION)
    return [word for words in shaping for word in words.findall(rest)], topic_terms(rest)


def _shares_denied(denying: Clause, affirming: Clause) -> bool:
    shared = [term in affirming.terms for term in denying.denied]
    return shared[0] or (len(shared) > 2 and all(shared[1:]))


def _in_strength(claimed: Clause, stated: Clause) -> bool:
    def strength(clause: Clause) -> str:
        return "may" if _MAY.search(clause.text) else "must" if _MUST.search(clause.text) else ""

    if (claimed.denied and not _MAY.search(claimed.text)) or re.search(r"\bonly\b", stated.text):
        return False
    both = bool(_MAY.search(stated.text) and _MUST.search(stated.text))
    return not both and {strength(claimed), strength(stated)} == {"may", "must"}


def _with_only_not_changed(said: str, evidence: Evidence) -> str:
    """A sentence that has the same run of words, with a negation put in or left out."""
    claimed = _runs(said)
    stated = [(sentence, _runs(sentence)) for sentence in evidence.prose]
    if any(claimed.items() <= runs.items() for _, runs in stated):
        return ""
    for sentence, runs in stated:
        shared = claimed.keys() & runs.keys()
        if len(shared) >= _LEAST_COPIED * len(claimed) and any(
            claimed[run] != runs[run] for run in shared
        ):
            return sentence
    return ""


def _runs(text: str) -> dict[tuple[str, ...], bool]:
    """Each run of four words, and whether a negation stood in its middle."""
    words: list[str] = []
    denied = set()
    for word in re.findall(
        r"\w+", text.casefold().replace("n't", " not").replace("cannot", "can not")
    ):
        if word in ("not", "never"):
            denied.add(len(words))
        else:
            words.append(word)
    return {tuple(words[at - 2 : at + 2]): at in denied for at in range(2, len(words) - 1)}


def _with_antonym(said: str, evidence: Evidence) -> str:
    """A sentence that has the opposite word among the same neighbours, and not the word itself."""
    claimed, about = _sequence(said), topic_terms(said)
    close = [s for s in evidence.prose if len(about & topic_terms(s)) >= max(2, len(about) / 2)]
    for at, word in enumerate(claimed):
        antonyms = opposites(word).difference(claimed)
        if not antonyms or any(word in _sequence(sentence) for sentence in close):
            continue
        before, after = _around(claimed, at)
        for sentence in close:
            stated = _sequence(sentence)
            beside = [_around(stated, n) for n, other in enumerate(stated) if other in antonyms]
            # "A before B" says what "B after A" does.
            is_alike = any(
                (before & left or after & right) and not (before & right or after & left)
                for left, right in beside
            )
            if is_alike and bool(NEGATION.search(said)) == bool(NEGATION.search(sentence)):
                return sentence
    return ""


def _sequence(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold().replace("prior to", "before"))
    return [stem(word) for word in words if word not in STOP_WORDS or opposites(stem(word))]


def _around(words: list[str], at: int) -> tuple[set[str], set[str]]:
    return set(words[max(0, at - _NEIGHBOURS) : at]), set(words[at + 1 : at + 1 + _NEIGHBOURS])


def _with_other_limit(said: str, evidence: Evidence) -> str:
    """A sentence in which a claimed ceiling is a floor, or the reverse."""
    for claimed in find_quantities(said):
        if (is_floor := _is_floor(said, claimed)) is None or CONDITION.search(said.casefold()):
            continue
        stating = [
            (sentence, _is_floor(sentence, stated))
            for sentence in evidence.prose
            for stated in find_quantities(sentence)
            if claimed.agrees_with(stated)
        ]
        if stating and all(floor is (not is_floor) for _, floor in stating):
            sentence = stating[0][0]
            if bool(_HEDGED.search(said)) == bool(
                _HEDGED.search(sentence)
            ) and not CONDITION.search(sentence.casefold()):
                return sentence
    return ""


def _is_floor(text: str, quantity: Quantity) -> bool | None:
    found = _LIMIT.search(text[max(0, quantity.start - 70) : quantity.start].casefold())
    return bool(found["floor"]) != bool(found["denied"]) if found else None

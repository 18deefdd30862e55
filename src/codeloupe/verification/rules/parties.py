"""A rule against attributing to one party or product what a document says of another."""

import re
from collections.abc import Set

from codeloupe.text.synonyms import related
from codeloupe.text.tokens import STOP_WORDS
from codeloupe.verification.claims import Claim
from codeloupe.verification.evidence import Evidence, Problem, quote_text
from codeloupe.verification.vocabulary import topic_terms

_WORD = r"[A-Z][A-Za-z]++(?!['’.]\w)"
_PROPER_NAME = re.compile(rf"(?<=[a-z,] ){_WORD}(?: {_WORD}){{0,3}}")
_SUBJECT = re.compile(r"(?<=^The )[a-z]+(?: [a-z]+)?(?= (?:shall|will|must|should) )")
_AUXILIARIES = dict.fromkeys(("shall", "will", "must", "should"), "must") | {
    word: word for word in ("is", "are", "may", "can", "has", "have")
}
_LEAST_SHARED = 0.75
_FEWEST_TERMS = 2


def other_party(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a claim if the most similar sentence has another name in the same role."""
    sentences = [s for part in evidence.parts if not part.is_code for s in part.prose]
    for name in _parties(claim.text) if sentences else ():
        own = topic_terms(name[0])
        rest = topic_terms(claim.text) - own
        shared = {sentence: len(rest & topic_terms(sentence)) for sentence in sentences}
        naming = [sentence for sentence in sentences if own <= topic_terms(sentence)]
        best = max(sentences, key=shared.__getitem__)
        if not naming or shared[best] <= max(map(shared.__getitem__, naming)):
            continue
        if shared[best] < max(_FEWEST_TERMS, _LEAST_SHARED * len(rest)):
            continue
        for other in _parties(best):
            if _is_another(name[0], other[0], rest) and _spots(name) & _spots(other):
                said = quote_text(best, other[0])
                return Problem(f"the cited text says that of {other[0]}, not {name[0]}: {said}")
    return None


def _parties(sentence: str) -> list[re.Match[str]]:
    return [*_PROPER_NAME.finditer(sentence), *_SUBJECT.finditer(sentence)]


def _is_another(name: str, other: str, rest: Set[str]) -> bool:
    """A common noun may be a loose word for the same, unless only its qualifier differs."""
    own, theirs = topic_terms(name), topic_terms(other)
    if not theirs or theirs & rest or related(own - theirs) & (theirs - own):
        return False
    if name.islower():
        return bool(own & theirs and own - theirs and theirs - own)
    return theirs.isdisjoint(own)


def _spots(name: re.Match[str]) -> set[tuple[str, ...]]:
    """The context that gives a name its role: the verb after it, or the two words before it."""
    before = re.findall(r"\w+", name.string[: name.start()].casefold())
    before = [word for word in before if word != "the"][-2:]
    after = "".join(name.string[name.end() :].casefold().split()[:1])
    spots: set[tuple[str, ...]] = set()
    if after in _AUXILIARIES:
        spots.add((_AUXILIARIES[after],))
    if len(before) == 2 and not STOP_WORDS.issuperset(before):
        spots.add(tuple(before))
    return spots

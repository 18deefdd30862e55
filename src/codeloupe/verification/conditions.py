"""The conditions that a sentence states, and whether a test in code is one of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codeloupe.text.tokens import pieces, terms
from codeloupe.verification.branches import Fact
from codeloupe.verification.claims import NAME, Claim, Kind
from codeloupe.verification.vocabulary import NEGATION, topic_terms

_PART_EDGE = re.compile(
    r"; |,? (?:but(?! there)|whereas|otherwise)\b|, (?:and|or|while|which|so|then)\b"
    r"| (?:instead of|rather than) [^,]*"
)
_WORDS = "when|whenever|if|unless|whether or not"
_LEADING = re.compile(
    rf" ?(?:only |even )?(?P<word>{_WORDS}|with|without) (?P<test>[^,]+), (?P<then>.+)"
)
_TRAILING = re.compile(
    rf"(?P<then>.+?) (?P<word>{_WORDS}|for(?=[^,]{{0,60}} (?:above|below|than) )) (?P<test>[^,]+)"
)
_UNSET = re.compile(
    r"\b(?:false|off|disabled|unset|none|null|nil|undefined|missing|empty|absent|omitted|falsy|zero"
    r"|0|differs?|different|fails?|lacks?|unknown|invalid)\b"
)
_SET = topic_terms(
    "set enabled passed present truthy configured specified option flag turned supplied exists"
)
_SIZE = re.compile(
    r"\b(?:(?P<smaller>below|under|at most|(?:less|fewer|lower|smaller|shorter)(?: \w+){0,2} than)"
    r"|above|over|exceeds?|at least|(?:more|greater|higher|larger|longer)(?: \w+){0,2} than)\b"
)


@dataclass(frozen=True)
class Conditional:
    """Pieces of a claim's shape: `then` happens if `test` is as `wanted`."""

    claim: Claim
    test: str
    wanted: bool
    then: str

    def agrees_with(self, fact: Fact) -> bool | None:
        """Whether a fact of the code is this condition or its opposite. None if it is neither."""
        test = self.claim.spelled(self.test).casefold()
        negations = len(NEGATION.findall(test)) + (not self.wanted)
        if fact.order or _SIZE.search(test):
            return _agrees_in_size(test, negations, fact)
        if not self._is_about(fact):
            return None
        state = self.claim.spelled(re.sub(NAME, "", self.test)).casefold()
        return fact.holds == ((negations + len(_UNSET.findall(state))) % 2 == 0)

    def _is_about(self, fact: Fact) -> bool:
        mentions = self.claim.within(self.test)
        names = [mention.last for mention in mentions if mention.kind is Kind.NAME]
        values = [m for m in mentions if m.kind not in (Kind.NAME, Kind.CONSTANT) and m.text != "0"]
        said = topic_terms(re.sub(r"[@#]\d+", "", _UNSET.sub("", self.test))) - _SET
        operand = _last_name(fact.left.partition("(")[0])
        if names or values:
            is_result = "(" in fact.left and "return" not in self.test
            return names == [operand] and not (values or said or fact.right or is_result)
        own = " ".join([*pieces(operand), *pieces(_last_name(fact.right))])
        # A word that is left over may belong to another part of the same test.
        left_over = said - topic_terms(own)
        is_clear = len(left_over) < 2 and left_over.isdisjoint(
            terms(fact.test.code if fact.test else "")
        )
        return bool(topic_terms(own)) and topic_terms(own) <= said and is_clear


def conditionals(claim: Claim) -> Iterator[Conditional]:
    for part in _PART_EDGE.split(claim.shape.rstrip(".")):
        if found := _LEADING.match(part):
            then, *further = re.split(r" (?:or|unless|if|when) ", found["then"])
            then, test = then.split(" and ")[0] if further else then, found["test"]
        elif found := _TRAILING.match(part):
            then = re.split(r" and |, ", found["then"])[-1]
            test = re.split(r" and (?=\w+s\b|with\b|to\b)", found["test"])[0]
        else:
            continue
        tests = re.split(" and | or | but ", test)
        if found["word"] not in ("unless", "without"):
            yield from (Conditional(claim, one, True, then) for one in tests)
        if found["word"] in ("unless", "without", "whether or not") and len(tests) == 1:
            yield Conditional(claim, test, False, then)


def _last_name(code: str) -> str:
    return "".join(re.findall(r"[^\W\d]\w*", code)[-1:])


def _agrees_in_size(test: str, negations: int, fact: Fact) -> bool | None:
    if not fact.order or not (size := _SIZE.search(test)):
        return None
    before, after = set(terms(test[: size.start()])), set(terms(test[size.end() :]))
    left, right = set(terms(fact.left)), set(terms(fact.right))
    straight = len(before & left - right) + len(after & right - left)
    crossed = len(before & right - left) + len(after & left - right)
    if straight == crossed or not (before | after) & left or not (before | after) & right:
        return None
    is_smaller = bool(size["smaller"]) ^ (crossed > straight) ^ bool(negations % 2)
    return is_smaller == (fact.order == "<")

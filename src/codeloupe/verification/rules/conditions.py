"""Parses the conditions that a claim states, and matches them to guards in code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codeloupe.text.negation import NEGATION
from codeloupe.text.tokens import pieces, terms
from codeloupe.verification.claims import NAME, Claim, Kind
from codeloupe.verification.rules.control_flow import Guard
from codeloupe.verification.vocabulary import topic_terms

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
    """An if-then statement in a claim: `then` happens when the truth of `test` is `wanted`."""

    claim: Claim
    test: str
    wanted: bool
    then: str

    def agrees_with(self, guard: Guard) -> bool | None:
        """True if the guard is this condition, False if it is the opposite, and otherwise None."""
        test = self.claim.spelled(self.test).casefold()
        negations = len(NEGATION.findall(test)) + (not self.wanted)
        if guard.order or _SIZE.search(test):
            return _agrees_in_size(test, negations, guard)
        if not self._is_about(guard):
            return None
        state = self.claim.spelled(re.sub(NAME, "", self.test)).casefold()
        return guard.holds == ((negations + len(_UNSET.findall(state))) % 2 == 0)

    def _is_about(self, guard: Guard) -> bool:
        mentions = self.claim.within(self.test)
        names = [mention.last for mention in mentions if mention.kind is Kind.NAME]
        values = [m for m in mentions if m.kind not in (Kind.NAME, Kind.CONSTANT) and m.text != "0"]
        said = topic_terms(re.sub(r"[@#]\d+", "", _UNSET.sub("", self.test))) - _SET
        operand = _last_name(guard.left.partition("(")[0])
        if names or values:
            is_result = "(" in guard.left and "return" not in self.test
            return names == [operand] and not (values or said or guard.right or is_result)
        own = " ".join([*pieces(operand), *pieces(_last_name(guard.right))])
        # A word that is left over may belong to another part of the same test.
        left_over = said - topic_terms(own)
        is_clear = len(left_over) < 2 and left_over.isdisjoint(
            terms(guard.test.code if guard.test else "")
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


def _agrees_in_size(test: str, negations: int, guard: Guard) -> bool | None:
    if not guard.order or not (size := _SIZE.search(test)):
        return None
    before, after = set(terms(test[: size.start()])), set(terms(test[size.end() :]))
    left, right = set(terms(guard.left)), set(terms(guard.right))
    straight = len(before & left - right) + len(after & right - left)
    crossed = len(before & right - left) + len(after & left - right)
    if straight == crossed or not (before | after) & left or not (before | after) & right:
        return None
    is_smaller = bool(size["smaller"]) ^ (crossed > straight) ^ bool(negations % 2)
    return is_smaller == (guard.order == "<")

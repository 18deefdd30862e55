"""The English that the checks know: words that frame a claim, mean the same, or oppose."""

import re
from collections.abc import Set

from codeloupe.text.tokens import content_terms, stem, terms

CONDITION = re.compile(r"\b(?:when|whenever|if|unless|once|provided|as long as|in case)\b")
NEGATION = re.compile(r"\b(?:not|no(?!-)|never|cannot|without|neither|nor|nothing)\b|n't\b")

# Words that any sentence about code or a document may use, whatever the evidence says.
_FRAMING = frozenset(
    terms(
        """according also argument call class code define document evidence file function method
        object parameter provide return section use value via not no never only always both each
        every all other another either otherwise instead rather unless whenever without once one two
        before after first given get take make become result cause happen case way simply still
        already again even own same possible actually back through until because therefore thus
        however invoke default true false may etc e g i like per including within over via
        implement"""
    )
)
# How prose says what code does.
_ALIKE = tuple(
    frozenset(terms(group))
    for group in (
        "raise throw thrown panic error exception fail reject refuse assert err invalid abort",
        "delete del remove drop discard pop clear unlink unset strip shift erase",
        "add append push insert register attach extend put store save set assign record",
        "create new build built construct init make generate",
        "skip continue ignore pass swallow suppress",
        "catch caught except rescue recover",
        "empty none null nil undefined missing absent unset unknown unrecognised unrecognized",
        "print echo write written show shown display output log report emit send sent",
        "check verify validate test ensure assert compare match",
        "loop iterate while for foreach repeat retry",
        "convert turn transform cast coerce parse normalise normalize",
        "find found lookup look search get fetch read load retrieve",
        "join concatenate combine merge update",
        "stop break end exit terminate close finish",
        "start begin open launch run execute exec",
        "enable on allow permit accept",
        "disable off",
        "length len size count number",
        "maximum max limit cap most",
        "minimum min least",
        "subclass inherit derive extend base",
        "function fn func def callable callback handler",
        "list array vec slice",
        "dictionary dict map mapping hash",
        "context ctx",
        "message msg",
        "string str text",
        "number int integer float numeric",
        "request req",
        "response res resp",
        "directory dir folder",
        "credential auth password",
        "replace substitute override overwrite",
        "need require must shall",
        "cost price fee charge budget",
        "due deadline",
        "supplier vendor contractor offeror bidder",
        "notify report inform tell told",
        "plan intend expect",
    )
)
_OPPOSED = """ascending/descending before/after earlier/later upper/lower uppercase/lowercase
    enable/disable include/exclude allow/deny allow/forbid allow/prohibit permit/prohibit
    accept/reject synchronous/asynchronous increase/decrease increment/decrement oldest/newest
    older/newer required/optional mandatory/optional above/below more/less more/fewer higher/lower
    highest/lowest longer/shorter longest/shortest larger/smaller largest/smallest minimum/maximum
    append/prepend encrypt/decrypt encrypted/unencrypted public/private internal/external
    sensitive/insensitive first/last inside/outside valid/invalid success/failure add/remove
    leading/trailing shallow/deep absolute/relative mutable/immutable inbound/outbound
    incoming/outgoing import/export rise/fall rose/fell automatic/manual permanent/temporary
    daily/weekly daily/monthly weekly/monthly monthly/annually monthly/quarterly north/south
    east/west open/close lock/unlock safe/unsafe limited/unlimited"""
OPPOSITES: dict[str, set[str]] = {}
for _pair in _OPPOSED.split():
    _one, _other = map(stem, _pair.split("/"))
    OPPOSITES.setdefault(_one, set()).add(_other)
    OPPOSITES.setdefault(_other, set()).add(_one)

_SHORTEST_ABBREVIATION = 3
_ALIKE_COUNTS = 0.6


def topic_terms(text: str) -> frozenset[str]:
    """The stems that say what a text is about."""
    return frozenset(term for term in content_terms(text) if not term.isdigit()) - _FRAMING


def are_alike(one: Set[str], other: Set[str]) -> bool:
    return any(one & group and other & group for group in _ALIKE)


def presence(term: str, present: Set[str]) -> float:
    """1 for the term or an abbreviation of it, such as `config`; less for a word like it."""
    if term in present:
        return 1
    if any(term[:length] in present for length in range(_SHORTEST_ABBREVIATION, len(term))):
        return 1 if any(term[:n] in present for n in range(4, len(term))) else _ALIKE_COUNTS
    if len(term) > _SHORTEST_ABBREVIATION and any(term in other for other in present):
        return 1
    return _ALIKE_COUNTS * any(term in group and not group.isdisjoint(present) for group in _ALIKE)

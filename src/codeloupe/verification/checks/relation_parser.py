"""Parses the calls and the inheritance that a claim states."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from codeloupe.text.negation import NEGATION
from codeloupe.verification.claims import NAME, Claim, Kind, Mention

_NOUN = r"(?: (?:function|method|helper|class|constructor|type|struct|interface|middleware))?"
_ARTICLES = r"(?:(?:the|an?|its|both|own|private|internal|helper|function|method|class) ){0,3}"
_OBJECT = rf"{_ARTICLES}{NAME}\b{_NOUN}"
# In "calls `a`, and `b` returns", the verb shows that `b` begins a new clause.
_OBJECTS = (
    rf"(?P<objects>{_OBJECT}"
    rf"(?:(?: first)?(?:,|,? (?:and|or))(?: then)? (?>{_OBJECT})(?! \w+s\b)){{0,6}})"
)
_SOME_WORDS = r"(?:(?!and |which |that )[\w@#'-]+ ){0,5}?"
_CALLS = re.compile(
    r"\b(?:(?P<plainly>calls?(?: into)?|calling|invokes?|invoking)"
    rf"|(?:delegates|forwards|hands|passes|sends|dispatches|defers|feeds) {_SOME_WORDS}to"
    r"|uses|using|runs|triggers|consults|wraps|(?:relies|builds|built|depends) on"
    r"|falls back (?:to|on)|wrapper (?:around|for|over)|via|through"
    rf"|\w+s {_SOME_WORDS}with) {_OBJECTS}"
)
_CALLED = re.compile(
    r"\b(?:(?:is|are|gets) (?:\w+ ){0,2})?(?:(?P<plainly>called|invoked)|used|run|triggered) "
    rf"(?:\w+ly )?(?:by|from|in|inside|within) {_OBJECTS}"
)
_INHERITS = re.compile(
    r"\b(?:inherits?(?: \w+ly)? from|inherits?|extends?|subclasses|derive[sd]? from"
    rf"|(?:subclass|subtype|child class) of|(?P<plainly>implements|kinds? of)) {_OBJECTS}"
)
_INHERITED = re.compile(
    r"\b(?:(?:base|parent|super) ?(?:class|type) (?:of|for)"
    rf"|(?:extended|subclassed|inherited|(?P<plainly>implemented)) by) {_OBJECTS}"
)
_ADJACENT = re.compile(
    rf"(?P<name>{NAME}){_NOUN}(?P<relative>,? (?:which|that))?"
    r"(?: (?:\w+ly|also|then|first|just|only|always|never|does|not|will|can|may|in turn|itself"
    r"|is|are|an?|the|thin|direct|implemented|by)){0,5},? $"
)
_SUBJECT = re.compile(rf"(?P<name>{NAME}){_NOUN}(?:,? (?:which|that))?(?: \w+ly| first)? \w+s\b")
_GOVERNED = re.compile(
    r"\b(?:of|by|from|to|in|on|with|for|after|before|as|calls|uses) (?:the |an? )?$"
)
_SAME_SUBJECT = re.compile(r"(?:,|\b(?:and|then|by|or|but|it|\w+ly|also)) $")
_NOT_ASSERTED = re.compile(r"\b(?:instead of|rather than|without|before|after|like|as) $")
_VERBS = "calls|invokes|delegates to|extends|inherits from|derives from|subclass of|called by"
_BARE_NAME = re.compile(
    rf"(?:^|(?<=, ))(\w++)(?= (?:is a |is )?(?:{_VERBS}) )|\b(?:{_VERBS}) (\w++)(?![.`(-]\w)"
)
_CALLED_NOW = r"(?:is|are|gets) (?:\w+ )?(?:called|invoked)\b(?! (?:by|from|in|inside|within) )"
# Other ways to state a call, each put into one that the patterns above read.
_REWORDINGS = tuple(
    (re.compile(pattern), plainly)
    for pattern, plainly in (
        (r"\bmakes (?:\w+ ){0,2}calls? (?:in)?to\b|\bis (?:\w+ ){1,2}caller of\b", "calls"),
        (r"\bis (?:\w+ ){1,2}callee of\b", "is called by"),
        (r" is (?:an?|the) (?:\w+ )?(?:function|method|helper|one) (?:that|which)\b", ""),
        (rf"^(?:the )?(?:\w+ )?callers? of ({_OBJECT}) (?:is|are|include)\b", r"\1 is called by"),
        (rf"^(?:inside|within|in) ({_OBJECT}), ({_OBJECT}) {_CALLED_NOW}", r"\1 calls \2"),
        (rf"^({_OBJECT}),? (?:defined )?(?:in|of|from) {_OBJECT},?(?= \w+s\b)", r"\1"),
        (
            rf"^({_OBJECT}) and ({_OBJECT}) (?:both |each )?(?:call|invoke) ({_OBJECT})",
            r"\1 calls \3; \2 calls \3",
        ),
    )
)
_CHAIN = re.compile(r"\bcall (?:chain|path|hierarchy)\b")
_ARROW = re.compile(rf" ?(?:-+>|=>|→) ?({NAME})")
_IT = re.compile(rf"(?:(?:then|next|\w+ly),? )?(?:it|this{_NOUN})(?: (?:then|also|first|\w+ly))? ")


@dataclass(frozen=True)
class Relation:
    """A statement that one of `doers` calls, or derives from, `target`."""

    doers: tuple[Mention, ...]
    target: Mention
    plainly: bool
    """Whether the verb is "calls" and not one like "uses"; "implements" and not "extends"."""
    is_denied: bool


def stated_calls(claim: Claim, names: Collection[str]) -> Iterator[Relation]:
    return _stated(claim, names, _CALLS, _CALLED)


def stated_inheritance(claim: Claim, names: Collection[str]) -> Iterator[Relation]:
    return _stated(claim, names, _INHERITS, _INHERITED)


def _with_names_marked(claim: Claim, names: Collection[str]) -> Claim:
    """In "parse calls convert", only the evidence tells that both words are names."""

    def marked(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return f"{found[0].removesuffix(name)}`{name}`" if name in names else found[0]

    return Claim(_BARE_NAME.sub(marked, claim.text), claim.earlier)


def _reworded(shape: str) -> str:
    for pattern, plainly in _REWORDINGS:
        shape = pattern.sub(plainly, shape)
    return _ARROW.sub(r" uses \1; \1", shape) if _CHAIN.search(shape) else shape


def _stated(
    claim: Claim, names: Collection[str], active: re.Pattern[str], passive: re.Pattern[str]
) -> Iterator[Relation]:
    claim = _with_names_marked(claim, names)

    def named(fragment: str) -> tuple[Mention, ...]:
        """`reply.json` looks like a file, and is a method if the evidence defines it."""
        found = (m for m in claim.within(fragment) if m.kind in (Kind.NAME, Kind.FILE))
        return tuple(m for m in found if m.kind is Kind.NAME or m.last in names)

    shape = _reworded(claim.shape)
    for found in (*active.finditer(shape), *passive.finditer(shape)):
        said, is_denied = _subjects(shape, found)
        subjects = named(said)
        if not said and found.re is _CALLS and _IT.fullmatch(shape, 0, found.start()):
            subjects = claim.earlier
        for other in named(found["objects"]) if subjects else ():
            doers, target = (subjects, other) if found.re is active else ((other,), subjects[0])
            yield Relation(doers, target, bool(found["plainly"]), is_denied)


def _subjects(shape: str, verb: re.Match[str]) -> tuple[str, bool]:
    """The names that may be a verb's subject, and whether the verb is denied."""
    before = shape[: verb.start()]
    if _NOT_ASSERTED.search(before) or shape.startswith("'s", verb.end()):
        return "", False
    adjacent = _ADJACENT.search(before)
    if adjacent and (adjacent["relative"] or not _GOVERNED.search(before[: adjacent.start()])):
        return adjacent["name"], bool(NEGATION.search(adjacent[0]))
    runs_on = _SAME_SUBJECT.search(before) or re.match(r"\w+ing |via |through ", verb[0])
    if verb.re is not _CALLS or not runs_on or NEGATION.search(" ".join(before.split()[-3:])):
        return "", False
    acting = (found for found in _SUBJECT.finditer(shape) if found.start() < verb.start())
    return " ".join(found["name"] for found in acting), False

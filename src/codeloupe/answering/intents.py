"""What a question asks for, read in the light of the conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from codeloupe.answering.model import Answer, Choice, Intent
from codeloupe.search.query import STOP_WORDS, content_terms, plain_query
from codeloupe.storage.terms import terms, words
from codeloupe.verification.sentences import CODE_SPAN

_PREVIOUS_SOURCES = re.compile(
    r"(?:(?:what|which) (?:sources?|files?|documents?|pages?|evidence) "
    r"(?:did you|(?:was|were|is) (?:that|this|it)|(?:was|were) (?:used|cited)$)(?: \w+){0,4}"
    r"|where did (?:you (?:get|find|read) (?:that|this|it)|(?:that|this|it) come from)(?: from)?"
    r"|(?:(?:what (?:are|were|is|was)|show(?: me)?|list|cite|give me) )?"
    r"(?:your |the )?(?:previous |last )?(?:sources|citations)(?: for (?:that|this|it))?"
    r"(?: (?:that )?you (?:used|cited))?(?: again)?)",
    re.IGNORECASE,
)
_ASPECTS = r"(?:,? (?:on|in terms of|regarding|by|for) (?P<aspects>.+))?"
_COMPARISONS = tuple(
    re.compile(pattern + _ASPECTS, re.IGNORECASE)
    for pattern in (
        r"(?:please |can you )?(?:compare|contrast) (?P<a>.+?) "
        r"(?:and|with|to|against|vs\.?|versus) (?P<b>.+?)",
        r".*\bdifferences? between (?P<a>.+?) and (?P<b>.+?)",
        r"how (?:does|do|is|are) (?P<a>.+?) (?:differ|different) from (?P<b>.+?)",
        r"how (?:does|do) (?P<a>.+?) compare (?:to|with) (?P<b>.+?)",
        r"how do (?P<a>.+?) and (?P<b>.+?) (?:differ|compare)",
        r"(?P<a>(?:\S+ ){0,3}\S+) (?:vs\.?|versus) (?P<b>.+?)",
    )
)
_SYMBOL = (
    r"(?:the )?(?:function |method |class )?(`[^`]+`|[\w.:/$@-]+)(?:\(\))?"
    r"(?: function| method| class)?"
)
_USES = (
    r"(?:who|what) (?:else )?(?:uses|references|imports) X",
    r"where (?:else )?(?:is|are) X (?:used|referenced|imported)",
    r"(?:usages?|uses) of X",
)
_ABOUT_CALLS = {
    Intent.CALLERS: (
        *_USES,
        r"(?:who|what|which \w+) (?:else )?(?:calls?|invokes?|is calling) X",
        r"(?:from )?where (?:else )?(?:is|are|does) X (?:get )?(?:called|invoked)(?: from)?",
        r"(?:callers|call sites) (?:of|for) X",
    ),
    Intent.CALLEES: (
        r"(?:what|who|which)(?: \w+)? (?:does|do) X (?:call|invoke)",
        r"(?:what|which \w+) (?:is|are) called (?:by|from) X",
        r"callees of X",
    ),
    Intent.PATH: (
        r"(?:how )?(?:does|do|can) X (?:reach|get to|lead to|(?:end up )?call(?:ing)?) X",
        r"(?:call )?(?:path|chain|route)s? (?:from|between) X (?:to|and) X",
    ),
    Intent.IMPACT: (
        r"what (?:\w+ ){1,3}(?:if|when) X (?:changes|changed|is changed|were changed|is removed)",
        r"what (?:\w+ ){1,3}(?:if|when) (?:i|we|you) (?:change|modify|remove|rename|delete) X",
        r"(?:impact|blast radius) of (?:changing |a change to |removing )?X",
        r"(?:who|what) depends on X",
    ),
}
_POLITELY = r"(?:(?:please|can you|could you|now|and) )*"
_WHOLE = r"(?:the )?(?:overall |high-level |main |general )?"
_OVERVIEWS = tuple(
    re.compile(_POLITELY + pattern + r"(?: please)?", re.IGNORECASE)
    for pattern in (
        r"(?:(?:give|show|get)(?: me| us)? |i (?:want|need) )?(?:an? |the )?"
        r"(?:(?:quick|short|brief|high-level|general|architecture|architectural|project) )*"
        r"(?:overview|big picture|tour)(?: (?:of|for) (?P<about>.+))?",
        rf"(?:explain|describe|summari[sz]e|show(?: me)?|what is|what are|what's) {_WHOLE}"
        r"(?:architecture|structure|components|parts|modules)(?: (?:of|in) (?P<about>.+))?",
        r"how is (?P<about>.+) (?:structured|organi[sz]ed|architected|laid out)",
        r"what (?:does|is) (?P<about>.+?)(?: do| for| about)?",
        r"(?:explain|describe|summari[sz]e|tell me about) (?P<about>.+)",
    )
)
_SOLICITATION = r"\b(?:rf[pqi]|tender|solicitation|request for (?:proposal|quot)\w*)s?\b"
_BIDDING = {
    Intent.PROPOSAL: re.compile(
        _POLITELY + r"(?:help (?:me|us) )?(?:draft|write|outline|prepare|create|generate|give me)"
        r" (?:\w+ ){0,3}?(?:(?:proposal|bid)(?: outline| draft)?(?: (?:for|to|on|in) .*)?"
        rf"|(?:response|reply|outline) .*{_SOLICITATION}.*)|proposal outline\b.*",
        re.IGNORECASE,
    ),
    Intent.RFP_ANALYSIS: re.compile(
        _POLITELY + rf"(?:analy[sz]e|assess|review|evaluate) .*{_SOLICITATION}.*"
        rf"|(?=.*{_SOLICITATION}).*\b(?:gaps?|analysis|(?:we|us|our \w+) (?:fit|match|cover))\b.*"
        r"|(?:which|what|rank|match|find) .*\bcase stud(?:y|ies)\b"
        rf".*(?:{_SOLICITATION}|\b(?:fits?|match(?:es)?) best\b|\bbest (?:fit|match)$).*",
        re.IGNORECASE,
    ),
}
_THE_SYSTEM = re.compile(
    r"(?:this|the|my|our) (?:whole |entire )?"
    r"(?:project|repo|repository|code ?base|code|system|app|application|library|architecture)",
    re.IGNORECASE,
)
_OPENING = r"(?:(?:and|so|please|show|list|find|me|what|who|is|are|all|the) )*"
_REFERENCE = re.compile(
    r"\b(?:(?:this|that|these|those) (?:function|method|class|file|module|one|requirement)s?"
    r"|it(?! (?:is )?\w+ (?:to|that) )|its"
    r"|they|them|their|(?:this|that|these|those)(?=\s*$| (?:is|are|do|does|mean|work|"
    r"used|called|tested|defined|with|to|and)\b))\b",
    re.IGNORECASE,
)
_CONTINUATION = re.compile(r"(?:and |but )?(?:what|how) about |and ", re.IGNORECASE)
# Words that ask for something without saying about what.
_EMPTY_TERMS = frozenset(
    terms(
        "again call compare define detail elaborate else example explain go happen hello help hi "
        "mean more ok okay one please show stuff tell thank thing use work"
    )
)
_LONGEST_FORMULA = 600  # characters; anything longer is searched for as it is
_MOST_ASPECTS = 5
_MOST_OWN_WORDS = 3  # with more, "it" is the project and the question stands by itself


@dataclass(frozen=True)
class Request:
    intent: Intent
    resolved: str
    sides: tuple[str, ...] = ()
    aspects: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    """The names that a question about calls is about."""
    source: str = ""
    """The source that an overview is asked of, if one is named."""
    used_name: str = ""
    """The name whose uses are asked for."""
    subject: str = ""
    """The earlier subject that this question carries on."""


def chosen(reply: str, choices: Sequence[Choice]) -> str:
    """The question that a reply picks, by its number or by words of its label, or the reply."""
    said = set(words(reply.casefold())) - {"the", "one", "in", "i", "mean"}
    fitting = [
        choice
        for number, choice in enumerate(choices, 1)
        if said == {str(number)} or (said and said <= set(words(choice.label.casefold())))
    ]
    return fitting[0].question if len(fitting) == 1 else reply


def understand(question: str, previous: Answer | None, sources: Sequence[str] = ()) -> Request:
    if _PREVIOUS_SOURCES.fullmatch(_bare(question)):
        return Request(Intent.PREVIOUS_SOURCES, question)
    if len(question) > _LONGEST_FORMULA:
        return Request(Intent.SEARCH, question)
    if request := _about_calls(question, "") or _about_the_whole(question, sources):
        return request
    subject = previous.subject if previous else ""
    resolved = (
        _resolve(question, previous) if previous and subject and words(question) else question
    )
    carried = subject if resolved != question else ""
    if request := _about_calls(resolved, carried):
        return request
    if not _own_terms(resolved) and not CODE_SPAN.search(resolved):
        return Request(Intent.AMBIGUOUS, resolved)
    bare = _bare(resolved)
    for pattern in _COMPARISONS:
        if (found := pattern.fullmatch(bare)) and _own_terms(found["a"]) and _own_terms(found["b"]):
            aspects = tuple(filter(_own_terms, re.split(r",? and |, ", found["aspects"] or "")))
            return Request(
                Intent.COMPARE, resolved, (found["a"], found["b"]), aspects[:_MOST_ASPECTS]
            )
    return Request(Intent.SEARCH, resolved, subject=carried)


def _about_calls(question: str, subject: str) -> Request | None:
    for intent, shapes in _ABOUT_CALLS.items():
        for shape in shapes:
            found = re.fullmatch(
                _OPENING + shape.replace("X", _SYMBOL), _bare(question), re.IGNORECASE
            )
            if found and not any(_REFERENCE.fullmatch(name) for name in found.groups()):
                used = found[1].strip("`") if shape in _USES else ""
                return Request(
                    intent, question, symbols=found.groups(), used_name=used, subject=subject
                )
    return None


def _about_the_whole(question: str, sources: Sequence[str]) -> Request | None:
    bare = _bare(question)
    for intent, pattern in _BIDDING.items():
        if pattern.fullmatch(bare):
            return Request(intent, question)
    named = {tuple(words(name.casefold())): name for name in sources}
    for found in filter(None, (pattern.fullmatch(bare) for pattern in _OVERVIEWS)):
        about = found["about"] or ""
        if not about or _THE_SYSTEM.fullmatch(about):
            return Request(Intent.OVERVIEW, question)
        source = named.get(tuple(words(about.casefold().removeprefix("the "))))
        if source and "`" not in about:  # in backticks, it is a symbol of the same name
            return Request(Intent.OVERVIEW, question, source=source)
    return None


def topic(question: str) -> str:
    """The words of a question that say what it is about."""
    kept = [w for w in words(question) if w.lower() not in STOP_WORDS and _own_terms(w)]
    return " ".join(dict.fromkeys(kept[:8]))


def _resolve(question: str, previous: Answer) -> str:
    bare = _bare(question)
    names_something = len(bare.split()) > 1 and bool(plain_query(bare).names)
    comparing = any(pattern.fullmatch(bare) for pattern in _COMPARISONS)
    own_words = sum(bool(_own_terms(word)) for word in words(bare))
    stands_alone = not comparing and (names_something or own_words > _MOST_OWN_WORDS)
    if not stands_alone and (reference := _REFERENCE.search(bare)):
        owner = "'s" if reference[0].lower() in ("its", "their") else ""
        return f"{bare[: reference.start()]}{previous.subject}{owner}{bare[reference.end() :]}?"
    if not own_words or (_CONTINUATION.match(bare) and not stands_alone):
        return f"{bare} ({topic(previous.resolved)})?"
    return question


def _own_terms(text: str) -> set[str]:
    return set(content_terms(text)) - _EMPTY_TERMS


def _bare(question: str) -> str:
    return " ".join(question.split()).rstrip("?.! ")

"""Rules on named operations, such as hashing or sorting, of which the code shows no sign."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codeloupe.text.negation import NEGATION
from codeloupe.tools.symbols import FUNCTION_KINDS
from codeloupe.verification.claims import Claim
from codeloupe.verification.evidence import Evidence, Problem, quote_line
from codeloupe.verification.rules.control_flow import RAISES, SAYS_RAISES, TEST, statements


class _Operation(NamedTuple):
    name: str
    said: str
    signs: str


# Only operations that code can hardly perform without one of a few words.
_OPERATIONS = (
    _Operation(
        "raising an error",
        SAYS_RAISES.pattern + r"(?! (?:away|out)\b)",
        r"rais|throw|panic|err|exce|abort|fail|assert|reject|expect|unwrap|invalid|must|check",
    ),
    _Operation("encryption", r"\b(?:en|de)crypt(?:s|ed)\b", r"crypt|cipher|aes|tls|ssl|https|seal"),
    _Operation("hashing", r"\bhashe[sd]\b", r"hash|digest|sha\d|md5|hmac|crc|crypt|sum"),
    _Operation("compression", r"\b(?:de)?compresse[sd]\b", r"compress|zip|gz|flate|zlib|zst|brot"),
    _Operation(
        "a retry",
        r"\b(?:retries (?:the|it|them|an?|up|once)|retried)\b",
        r"retr[yi]|attempt|again|tries|back_?off|fall|\b(?:while|loop|for|if|catch|except)\b",
    ),
    _Operation(
        "sorting", r"\b(?:sorts (?!of)|sorted\b|alphabetical)", r"sort|order|heap|cmp|compar|alpha"
    ),
    _Operation(
        "a reverse order",
        r"\bin (?:the )?reverse\b|\breverses\b",
        r"rev|--|- ?=? ?1|pop|shift|prepend|insert|desc|right|back|last|front|stack|defer|lifo",
    ),
    _Operation("lower-casing", r"\blower-?case[sd]\b", r"lower|downcase|fold"),
    _Operation("upper-casing", r"\bupper-?case[sd]\b", r"upper|upcase"),
    _Operation(
        "logging",
        r"\blogs (?:an?|the|it|them|each|every)\b|\b(?:is|are) logged\b(?! (?:in|out|on))",
        r"log|warn|print|echo|debug|trace|console|write|std(?:err|out)|report|record",
    ),
    _Operation(
        "concurrency",
        r"\bin parallel\b|\bconcurrently\b",
        r"thread|async|spawn|\bgo |pool|concurren|parallel|promise|future|lock|mutex|sync|task",
    ),
)
# A purpose, a possibility or a condition may be about what other code does.
_NOT_ASSERTED = re.compile(
    r"\b(?:so that|so|because|since|instead of|rather than|can|may|could|might|would|before|after"
    r"|already|if|when|whether|unless|that|which|expects?|assumes?|must)\b"
)
_CLAUSE_EDGE = re.compile(r"[,;:] ")
_SAYS_NO_ERROR = re.compile(
    r"\b(?:silently|quietly|without (?:raising|throwing|(?:an|any) (?:error|exception)))\b"
)
_CLOSES = re.compile(r"[\s)\]};]*")
_MOST_CALLEES = 30


def unseen_operation(claim: Claim, evidence: Evidence) -> Problem | None:
    if not all(part.is_code for part in evidence.parts):
        return None
    for operation in _OPERATIONS:
        if _asserts(claim, operation.said) and not any(
            re.search(operation.signs, text, re.IGNORECASE) for text in _within_reach(evidence)
        ):
            return Problem(f"the cited code shows no sign of {operation.name}", contradicts=False)
    return None


def denied_failure(claim: Claim, evidence: Evidence) -> Problem | None:
    """Fails a claim that something passes without an error, where the cited lines only raise."""
    if not (said := _SAYS_NO_ERROR.search(claim.shape)):
        return None
    rest = claim.shape.replace(said[0], "")
    if SAYS_RAISES.search(rest) or re.search(r"\b(?:not|never|than|of|unless|only)\b", rest):
        return None
    lines = [
        line
        for part in evidence.parts
        for line in statements(part.lines)
        if not TEST.match(line.code.strip()) and not _CLOSES.fullmatch(line.code)
    ]
    if not lines or not RAISES.match(lines[0].code.strip()):
        return None
    if any(line.indent <= lines[0].indent for line in lines[1:]):
        return None
    return Problem(f"all that the cited code does is {quote_line(lines[0])}")


def _asserts(claim: Claim, said: str) -> bool:
    befores = (
        clause[: found.start()]
        for clause in _CLAUSE_EDGE.split(claim.shape)
        for found in re.finditer(said, clause)
    )
    return any(not NEGATION.search(text) and not _NOT_ASSERTED.search(text) for text in befores)


def _within_reach(evidence: Evidence) -> Iterator[str]:
    """The text of the evidence, of the functions that it is in, and of those that they call."""
    yield evidence.text
    sources = evidence.sources
    for symbol in evidence.symbols:
        if symbol.kind in FUNCTION_KINDS:
            yield sources.read(symbol).text
            for reached in sources.graph(symbol.source).callees(symbol.id)[:_MOST_CALLEES]:
                for callee in sources.definitions(reached.id):
                    yield sources.read(callee).text

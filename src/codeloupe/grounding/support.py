"""Whether some evidence has what a sentence names, and is about the same thing."""

import re
from collections.abc import Sequence

from codeloupe.evidence import Excerpt
from codeloupe.grounding.sentences import CODE_SPAN
from codeloupe.search.query import content_terms
from codeloupe.storage.terms import fold, terms

_QUOTED = re.compile(r"""["“]([^"“”]{2,200})["”]""")
_WEB_ADDRESS = re.compile(r"https?://[^\s`)>\"']*[\w/]")
_IDENTIFIER = re.compile(r"\b(?:\w+_\w*|_\w+|[a-z]{2,}[A-Z]\w+|(?:[A-Z][a-z]+){3,}|\w+(?=\(\)))")
_NUMBER = re.compile(r"(?<![\w.])\d+(?:[,_]\d{3})*(?:\.\d+)?")
_ANY_NUMBER = re.compile(r"\d+(?:[,_]\d{3})*(?:\.\d+)?")
_WORD = re.compile(r"\w+")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
# Words that any sentence about code or a document may use, whatever the evidence says.
_FRAMING = frozenset(
    terms(
        "according also argument call class code define document evidence file function method "
        "object parameter provide return section use value via"
    )
)


def searchable_text(evidence: Sequence[Excerpt]) -> str:
    return fold(
        "\n".join(f"{e.source} {e.path} {e.heading}\n{e.text}" for e in evidence)
    ).casefold()


def missing_literals(sentence: str, evidence: Sequence[Excerpt]) -> list[str]:
    """The names, numbers, addresses and quotations in a sentence that the evidence lacks."""
    text = searchable_text(evidence)
    words = _WORD.findall(text)
    known, running = set(words), f" {' '.join(words)} "
    spans = [match[2] for match in CODE_SPAN.finditer(sentence)]
    names = [*_WORD.findall(" ".join(spans)), *_IDENTIFIER.findall(sentence)]
    missing = [n for n in names if not n[0].isdigit() and fold(n).casefold() not in known]
    missing += [
        quoted
        for quoted in (*_QUOTED.findall(sentence), *_WEB_ADDRESS.findall(sentence))
        if f" {' '.join(_WORD.findall(fold(quoted).casefold()))} ".replace("  ", " ") not in running
    ]
    numbers = {_value(number) for number in (*_ANY_NUMBER.findall(text), *re.findall(r"\d+", text))}
    numbers |= {value for value, word in enumerate(_NUMBER_WORDS.split()) if word in known}
    missing += [number for number in _NUMBER.findall(sentence) if _value(number) not in numbers]
    return list(dict.fromkeys(missing))


def shared_subject(sentence: str, evidence: Sequence[Excerpt]) -> float:
    """The share of a sentence's own words that the evidence has."""
    claimed = set(content_terms(sentence))
    claimed = claimed - _FRAMING or claimed
    present = {
        term for e in evidence for term in terms(f"{e.source} {e.path} {e.heading} {e.text}")
    }
    return len(claimed & present) / len(claimed) if claimed else 0


def quotes(code: str, excerpt: Excerpt) -> bool:
    """Whether each line of a code block is in the excerpt, in order. `...` may stand for a gap."""
    text, at = "".join(excerpt.text.split()), 0
    for line in code.split("\n"):
        if line.strip(" \t#/") not in ("...", "…"):
            squeezed = "".join(line.split())
            if (at := text.find(squeezed, at)) < 0:
                return False
            at += len(squeezed)
    return at > 0


def _value(number: str) -> float:
    return float(number.replace(",", "").replace("_", ""))

"""Whether some evidence has what a sentence names, and is about the same thing."""

import re
from collections.abc import Sequence

from codeloupe.evidence import Excerpt
from codeloupe.grounding.sentences import CODE_SPAN
from codeloupe.reading.filetypes import file_type
from codeloupe.search.query import content_terms
from codeloupe.storage.terms import fold, terms

_QUOTED = re.compile(r"""["“]([^"“”]{2,200})["”]""")
_WEB_ADDRESS = re.compile(r"https?://[^\s`)>\"']*[\w/]")
_IDENTIFIER = re.compile(r"\b(?:\w+_\w*|_\w+|[a-z]{2,}[A-Z]\w+|\w+(?=\(\)))")
# SHA256, PermissionError, RSA, and a capitalised word in mid-sentence, such as Redis or April.
_PROPER_NAME = re.compile(
    r"\b(?:[A-Za-z]+\d\w*|(?:[A-Z][a-z]+){2,}|[A-Z]{3,}(?=s?\b)|(?<=[a-z,\d] )[A-Z][a-z]{2,})"
)
_FILE_NAME = re.compile(r"(?<![\w./:-])[\w/-]+(?:\.\w+)+")
_LABEL = re.compile(r"^\*\*[^*`]{1,60}(?::\*\*|\*\*:)|^(?:step|phase) \d+:", re.IGNORECASE)
_EVERYDAY_NAMES = frozenset(
    """api bool cli dict false float html http https int javascript json list none null pdf python
    rfp rfq sql str true tuple typescript uri url""".split()  # noqa: SIM905
)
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
    sentence, text = _LABEL.sub("", sentence), searchable_text(evidence)
    known = set(_WORD.findall(text))
    missing = _missing_names(sentence, text, known) + _missing_numbers(sentence, text, known)
    running = _running(text)
    wordings = (*_QUOTED.findall(sentence), *_WEB_ADDRESS.findall(sentence))
    missing += [quoted for quoted in wordings if _running(fold(quoted).casefold()) not in running]
    return list(dict.fromkeys(missing))


def _missing_names(sentence: str, text: str, known: set[str]) -> list[str]:
    spans = " ".join(match[2] for match in CODE_SPAN.finditer(sentence))
    exact = [
        n for n in (*_WORD.findall(spans), *_IDENTIFIER.findall(sentence)) if not n[0].isdigit()
    ]
    files = [name for name in _FILE_NAME.findall(sentence) if file_type(name).known]
    missing = [name for name in exact if fold(name).casefold() not in known]
    squeezed = re.sub(r"[-_ ]", "", text)  # so that SHA-256 has SHA256
    missing += [
        n for n in _PROPER_NAME.findall(sentence) if n.casefold().rstrip("s") not in squeezed
    ]
    missing += [name for name in files if name.casefold() not in text]
    return [name for name in missing if name.casefold() not in _EVERYDAY_NAMES]


def _missing_numbers(sentence: str, text: str, known: set[str]) -> list[str]:
    values = {_value(number) for number in (*_ANY_NUMBER.findall(text), *re.findall(r"\d+", text))}
    spelled = {word: value for value, word in enumerate(_NUMBER_WORDS.split())}
    values |= {value for word, value in spelled.items() if word in known}
    missing = [number for number in _NUMBER.findall(sentence) if _value(number) not in values]
    # "One" and "two" mostly count things that the evidence lists but does not number.
    said = [word for word in _WORD.findall(sentence.lower()) if spelled.get(word, 0) > 2]
    return missing + [word for word in said if spelled[word] not in values]


def _running(text: str) -> str:
    return " ".join(["", *_WORD.findall(text), ""])


def shared_subject(sentence: str, evidence: Sequence[Excerpt]) -> float:
    """The share of a sentence's own words that the evidence has."""
    claimed = set(content_terms(_LABEL.sub("", sentence)))
    claimed = claimed - _FRAMING or claimed
    present = {
        term for e in evidence for term in terms(f"{e.source} {e.path} {e.heading} {e.text}")
    }
    return len(claimed & present) / len(claimed) if claimed else 0


def quotes(code: str, excerpt: Excerpt) -> bool:
    """Whether each line of a code block is in the excerpt, in order. `...` may stand for a gap."""
    text, at = _tokens(excerpt.text), 0
    for line in code.split("\n"):
        if line.strip(" \t#/") not in ("...", "…"):
            if (at := text.find(tokens := _tokens(line), at)) < 0:
                return False
            at += len(tokens) - 1
    return at > 0


def _tokens(code: str) -> str:
    return " ".join(["", *re.findall(r"\w+|\S", code), ""])


def _value(number: str) -> float:
    return float(number.replace(",", "").replace("_", ""))

"""Parses a sentence into the names and values that it mentions and the words between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from codeloupe.reading.filetypes import file_type
from codeloupe.text.markdown import CODE_SPAN, code_span
from codeloupe.text.quantities import Quantity, find_quantities
from codeloupe.text.tokens import fold

NAME = r"@\d+"
VALUE = r"#\d+"
CONSTANTS = {"true": "true", "false": "false"} | dict.fromkeys(
    ("none", "null", "nil", "undefined", "nullptr"), "null"
)

_LABEL = re.compile(r"^\*\*[^*`]{1,60}(?::\*\*|\*\*:)|^(?:step|phase) \d+:", re.IGNORECASE)
_PART = r"[$@]?[^\W\d][\w$]*+[?!]?"
_NAME = re.compile(rf"(?:new )?\.?({_PART}(?:(?:\.|::|->|#|\\){_PART})*+)(?:\(.*\))?")
_ASSIGNMENT = re.compile(rf"({_PART})(?: ?= ?|: )([^=,]+)")
_STRING = re.compile(r"""[bru]?(["'])((?:(?!\1).)*)\1""")
_MENTION = re.compile(
    rf"{CODE_SPAN.pattern}"
    r"""|["“](?P<string>[^"“”]{1,300})["”]|(?<!\w)['‘](?P<single>[^'‘’\s][^'‘’]{0,99})['’](?!\w)"""
    r"""|(?P<address>https?://[^\s`)>"']{0,500}[\w/])"""
    r"|(?<![\w./$-])(?P<word>[$\w]++(?:(?:[./]|::)[$\w]++)*+(?:\(\))?)"
)
_WRITTEN_LIKE_CODE = re.compile(r"[^\W\d]_|_[^\W\d]|^[a-z]{2,}[A-Z][a-z]|\(\)$|::|^\$[a-z]")
_DOTTED = re.compile(r"[A-Za-z]{2,}(?:\.[A-Za-z]\w{2,})+|(?:[A-Z][a-z]+){2,}")
_VERSION = re.compile(r"v?\d+(?:\.\d+){2,}")
_TOKEN = re.compile(r"[@#](\d+)")


class Kind(Enum):
    NAME = auto()
    FILE = auto()
    EXPRESSION = auto()
    STRING = auto()
    """A string literal, written as code."""
    WORDING = auto()
    """Words in quotation marks, an address or a version."""
    CONSTANT = auto()
    QUANTITY = auto()


@dataclass(frozen=True)
class Mention:
    """A name, file, string or value in a sentence, which its evidence should have too."""

    kind: Kind
    text: str
    quantity: Quantity | None = None
    is_marked: bool = True
    """False for a word that only looks like a name, such as GitHub."""

    @property
    def parts(self) -> list[str]:
        return re.findall(r"\w+", self.text)

    @property
    def last(self) -> str:
        return self.parts[-1] if self.parts else self.text

    def __str__(self) -> str:
        return code_span(f'"{self.text}"' if self.kind is Kind.STRING else self.text)


class Claim:
    """A sentence prepared for the rules.

    `shape` is the sentence in lower case with a placeholder for each mention: `@n` for a name and
    `#n` for a value, where n is its index in `mentions`.
    """

    def __init__(self, sentence: str, earlier: tuple[Mention, ...] = ()) -> None:
        self.earlier = earlier
        """The names in the sentence before, one of which an opening "it" may stand for."""
        self.text = fold(_LABEL.sub("", sentence)).replace("’", "'").strip()
        self.mentions: list[Mention] = []
        self.plain = ""
        """The words that are in no mention, with their capitals."""
        self.shape = "".join(self._pieces()).replace("**", "").replace("n't", " not")

    @cached_property
    def names(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind is Kind.NAME]

    def within(self, fragment: str) -> list[Mention]:
        """The mentions in a piece of the shape."""
        return [self.mentions[int(number)] for number in _TOKEN.findall(fragment)]

    def spelled(self, fragment: str) -> str:
        """A piece of the shape, with the text of each mention put back."""
        return _TOKEN.sub(lambda token: self.mentions[int(token[1])].text, fragment)

    def _pieces(self) -> Iterator[str]:
        at = 0
        for found in _MENTION.finditer(self.text):
            if mentions := _mentions(found):
                yield from self._words(self.text[at : found.start()])
                yield " = ".join(map(self._token, mentions))
                if self.text[found.end() : found.end() + 1].isdigit():
                    yield " "
                self.plain += " _ "
                at = found.end()
        yield from self._words(self.text[at:])

    def _words(self, text: str) -> Iterator[str]:
        text, at = re.sub("[@#]", " ", text), 0
        self.plain += text
        for quantity in find_quantities(text):
            yield text[at : quantity.start].lower()
            yield self._token(Mention(Kind.QUANTITY, quantity.text, quantity))
            at = quantity.end
            if text[at : at + 1].isdigit():
                yield " "  # or it would lengthen the token's number
        yield text[at:].lower()

    def _token(self, mention: Mention) -> str:
        self.mentions.append(mention)
        is_name = mention.kind in (Kind.NAME, Kind.FILE)
        return f"{'@' if is_name else '#'}{len(self.mentions) - 1}"


def _mentions(found: re.Match[str]) -> list[Mention]:
    if found[2]:
        code = found[2].strip()
        if assignment := _ASSIGNMENT.fullmatch(code):
            return [Mention(Kind.NAME, assignment[1]), _code(assignment[2])]
        return [_code(code)]
    if not (word := found["word"]):
        return [Mention(Kind.WORDING, found["string"] or found["single"] or found["address"])]
    if (word[0].isdigit() and "_" in word) or not re.search(r"\w", word):  # 1_000, or `$()`
        return []
    if "." in word and file_type(word).known and not word[0].isupper():
        return [Mention(Kind.FILE, word)]
    if _VERSION.fullmatch(word) and not any(q.days for q in find_quantities(word)):
        return [Mention(Kind.WORDING, word.lstrip("v"))]
    if word in ("True", "False") or (word == "None" and found.start()):
        return [Mention(Kind.CONSTANT, word)]
    if "/" not in word and _WRITTEN_LIKE_CODE.search(word):
        return [Mention(Kind.NAME, word.removesuffix("()"))]
    return [Mention(Kind.NAME, word, is_marked=False)] if _DOTTED.fullmatch(word) else []


def _code(code: str) -> Mention:
    if string := _STRING.fullmatch(code):
        return Mention(Kind.STRING, string[2])
    if code.casefold() in CONSTANTS:
        return Mention(Kind.CONSTANT, code)
    if (numbers := find_quantities(code)) and numbers[0].text == code and not numbers[0].is_spelled:
        return Mention(Kind.QUANTITY, code, numbers[0])
    if re.fullmatch(r"[\w./ -]+\.\w+", code) and file_type(code).known:
        return Mention(Kind.FILE, code)
    if name := _NAME.fullmatch(code):
        return Mention(Kind.NAME, name[1])
    return Mention(Kind.EXPRESSION, code)

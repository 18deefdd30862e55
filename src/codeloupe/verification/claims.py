"""Parses a sentence into the names and values that it mentions and the words between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from codeloupe.reading.filetypes import file_type
from codeloupe.text.markdown import CODE_SPAN, code_span
from codeloupe.text.negation import NEGATION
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
_LINE_NUMBERS = re.compile(r"\b(lines?) \d+(?:(?: ?[-–] ?|, | and | to )\d+)*", re.IGNORECASE)
_CLAUSE_EDGE = re.compile(r"[,;] | (?:and|but|while|whereas|or|with) ")
_HYPOTHETICAL = re.compile(r"\b(?:for (?:example|instance)|e\.g|would|suppose|imagine|, say\b)")
_NOT_ASSERTED = re.compile(r"\b(?:such as|like|instead of|rather than|unlike)\b")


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
    start: int = 0
    """Where it is in the claim's text."""

    @property
    def parts(self) -> list[str]:
        return re.findall(r"\w+", self.text)

    @property
    def last(self) -> str:
        return self.parts[-1] if self.parts else self.text

    def __str__(self) -> str:
        return code_span(f'"{self.text}"' if self.kind is Kind.STRING else self.text)


class Claim:
    """A sentence prepared for the checks.

    `shape` is the sentence in lower case with a placeholder for each mention: `@n` for a name and
    `#n` for a value, where n is its index in `mentions`.
    """

    def __init__(self, sentence: str, earlier: tuple[Mention, ...] = ()) -> None:
        self.earlier = earlier
        """The names in the sentence before, one of which an opening "it" may stand for."""
        self.text = fold(_LABEL.sub("", sentence)).replace("’", "'").strip()
        self.text = _LINE_NUMBERS.sub(r"\1", self.text)
        self.mentions: list[Mention] = []
        self.plain = ""
        """The words that are in no mention, with their capitals."""
        self.shape = "".join(self._pieces()).replace("**", "").replace("n't", " not")

    @cached_property
    def names(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind is Kind.NAME]

    @cached_property
    def is_hypothetical(self) -> bool:
        return bool(_HYPOTHETICAL.search(self.shape))

    @cached_property
    def asserted(self) -> list[Mention]:
        """The mentions that the evidence must agree with: no examples, and nothing denied."""
        kept = []
        for mention in self.mentions:
            before = self.text[: mention.start].lower()
            is_example = _NOT_ASSERTED.search(re.split(r"[;)]|, (?=[a-z])(?!and |or )", before)[-1])
            is_denied = NEGATION.search(" ".join(_CLAUSE_EDGE.split(before)[-1].split()[-3:]))
            is_supposed = self.is_hypothetical and (
                mention.kind is not Kind.NAME or _HYPOTHETICAL.search(before)
            )
            if not (is_example or is_supposed or (is_denied and not mention.quantity)):
                kept.append(mention)
        return kept

    def clause_of(self, mention: Mention) -> str:
        """The words around a mention, without it."""
        before = _CLAUSE_EDGE.split(self.text[: mention.start])[-1]
        return before + _CLAUSE_EDGE.split(self.text[mention.start + len(mention.text) :])[0]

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
                yield from self._words(at, found.start())
                yield " = ".join(self._token(self._placed(one, found)) for one in mentions)
                if self.text[found.end() : found.end() + 1].isdigit():
                    yield " "
                self.plain += " _ "
                at = found.end()
        yield from self._words(at, len(self.text))

    def _placed(self, mention: Mention, found: re.Match[str]) -> Mention:
        start = found.start() + max(0, found[0].rfind(mention.text))
        return replace(mention, start=start, quantity=_moved(mention.quantity, start))

    def _words(self, first: int, last: int) -> Iterator[str]:
        text, at = re.sub("[@#]", " ", self.text[first:last]), 0
        self.plain += text
        for quantity in find_quantities(text):
            yield text[at : quantity.start].lower()
            start = first + quantity.start
            moved = _moved(quantity, start)
            yield self._token(Mention(Kind.QUANTITY, quantity.text, moved, start=start))
            at = quantity.end
            if text[at : at + 1].isdigit():
                yield " "  # or it would lengthen the token's number
        yield text[at:].lower()

    def _token(self, mention: Mention) -> str:
        self.mentions.append(mention)
        is_name = mention.kind in (Kind.NAME, Kind.FILE)
        return f"{'@' if is_name else '#'}{len(self.mentions) - 1}"


def _moved(quantity: Quantity | None, start: int) -> Quantity | None:
    return quantity and replace(quantity, start=start, end=start + len(quantity.text))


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
    if status := re.fullmatch(r"(?:HTTP )?([1-5]\d\d)(?: [A-Z][A-Za-z]+){1,4}", code):
        code = status[1]
    if (numbers := find_quantities(code)) and numbers[0].text == code and not numbers[0].is_spelled:
        return Mention(Kind.QUANTITY, code, numbers[0])
    if re.fullmatch(r"[\w./ -]+\.\w+", code) and file_type(code).known:
        return Mention(Kind.FILE, code)
    if name := _NAME.fullmatch(code):
        return Mention(Kind.NAME, name[1])
    return Mention(Kind.EXPRESSION, code)

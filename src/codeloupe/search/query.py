"""A typed query, split into words to rank by and conditions to filter by."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from codeloupe.errors import CodeloupeError, LimitError
from codeloupe.text.tokens import STOP_WORDS, content_terms, fold, pieces, stem, word_terms, words
from codeloupe.text.wording import valid_text

_OPERATOR = re.compile(
    r"""(?<!\S)(?:
        (?P<minus>-?)(?P<field>path|lang|kind):(?:"(?P<quoted>[^"]+)"|(?P<bare>\S+))
      | /(?P<pattern>(?:\\.|[^/\\\s])(?:\\.|[^/\\])*+)(?<!\s)/(?!\S)
      | ["“](?P<phrase>\s*+[^"“”\s][^"“”]*+)["”]
    )""",
    re.VERBOSE,
)
_NAME = re.compile(r"[^\W\d][\w$]*(?:(?:\.|::|#|->)[^\W\d][\w$]*)*")
_OWNER_SEPARATOR = re.compile(r"\.|::|#|->")
_ESCAPE = re.compile(r"\\.|\[[^]]*]|\{[\d,]*}")
_REPEAT = re.compile(r"(?P<of_group>\)?)(?:\{(?P<least>\d+)(?:,\d*)?}|\+)")
_LARGEST_PATTERN = 500_000  # characters, with its repeats written out
_WORDS_IN_A_SENTENCE = 4
_WORD_EDGE = "[0-9A-Za-z]"


@dataclass(frozen=True)
class Filter:
    field: str
    value: str
    excludes: bool


@dataclass(frozen=True)
class Condition:
    """Text that a passage must contain."""

    pattern: regex.Pattern[str]
    is_phrase: bool = False
    terms: tuple[str, ...] = ()
    """Terms that every match has, so that files without them need not be scanned."""


@dataclass(frozen=True)
class Query:
    text: str
    """What is left to rank by."""
    terms: tuple[str, ...]
    names: tuple[str, ...]
    """The words that are written like code, such as `Flask.run` or `get_user`."""
    filters: tuple[Filter, ...] = ()
    conditions: tuple[Condition, ...] = ()

    @property
    def quotes_in_passing(self) -> bool:
        """Whether this is a sentence that happens to quote something, not a phrase search."""
        rest = self.text
        for condition in self.conditions:
            if not condition.is_phrase:
                return False
            rest = condition.pattern.sub("", rest)
        return bool(self.conditions) and len(words(rest)) >= _WORDS_IN_A_SENTENCE

    @cached_property
    def pairs(self) -> dict[str, tuple[str, str]]:
        """Neighbouring words, by the term of an identifier or file name that joins them."""
        return {
            stem("".join(pieces(first) + pieces(second))): (first, second)
            for first, second in pairwise(words(self.text))
            if not STOP_WORDS.issuperset((first.lower(), second.lower()))
            and (first + second).isascii()
        }


def parse_query(typed: str) -> Query:
    filters: list[Filter] = []
    conditions: list[Condition] = []

    def take(match: re.Match[str]) -> str:
        if match["field"]:
            value = match["quoted"] or match["bare"]
            filters.append(Filter(match["field"], value, excludes=bool(match["minus"])))
            return ""
        if match["phrase"]:
            if fold(match["phrase"]).strip():  # a lone accent would be found everywhere
                conditions.append(_phrase(match["phrase"]))
            return match["phrase"]
        conditions.append(_pattern(match["pattern"]))
        return _ESCAPE.sub(" ", match["pattern"])

    plain = plain_query(_OPERATOR.sub(take, valid_text(typed)))
    return Query(plain.text, plain.terms, plain.names, tuple(filters), tuple(conditions))


def plain_query(typed: str) -> Query:
    """Take every character as text, with no operators."""
    text = " ".join(valid_text(typed).split())
    found = content_terms(text) or [term for word in words(text) for term in word_terms(word)]
    return Query(text, tuple(dict.fromkeys(found)), _names(text))


def _names(text: str) -> tuple[str, ...]:
    found = list(_NAME.finditer(text))
    return tuple(
        dict.fromkeys(
            ".".join(_OWNER_SEPARATOR.split(match[0])[-2:])
            for match in found
            if len(found) == 1 or _is_written_like_code(match, text)
        )
    )


def _is_written_like_code(match: re.Match[str], text: str) -> bool:
    name = match[0]
    marked = text[match.end() : match.end() + 1] in ("(", "`")
    compound = sum(not piece.isdigit() for piece in pieces(name)) > 1
    return marked or "_" in name or (compound and name.isascii())


def _phrase(phrase: str) -> Condition:
    text = fold(phrase).strip()
    body = r"\s+".join(map(regex.escape, text.split()))
    start = f"(?<!{_WORD_EDGE})" if re.match(_WORD_EDGE, text) else ""
    end = f"(?!{_WORD_EDGE})" if re.match(_WORD_EDGE, text[-1:]) else ""
    # The first and last words may be part of a longer identifier, whose terms differ.
    inner = [word_terms(word)[-1:] for word in words(text)[1:-1] if word.isascii()]
    terms = tuple(term for found in inner for term in found)
    return Condition(regex.compile(start + body + end, regex.IGNORECASE), True, terms)


def _pattern(pattern: str) -> Condition:
    if _written_out(pattern) > _LARGEST_PATTERN:
        raise LimitError(
            f"The regular expression repeats too much: written out, it may pass the limit of "
            f"{_LARGEST_PATTERN:,} characters. Use smaller counts, or * in their place."
        )
    try:
        return Condition(regex.compile(pattern, regex.MULTILINE))
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        raise CodeloupeError(
            f"/{pattern}/ is not a valid regular expression: {error}. To find that text as it "
            "is, put it in quotation marks."
        ) from error


def _written_out(pattern: str) -> float:
    """An upper bound. Compiling unrolls each least count, and has no limit on time or memory."""
    of_groups, of_others = [1.0], [1.0]
    for repeat in _REPEAT.finditer("".join(pattern.split())):
        (of_groups if repeat["of_group"] else of_others).append(float(repeat["least"] or 1) + 1)
    return len(pattern) * math.prod(of_groups) * max(of_others)

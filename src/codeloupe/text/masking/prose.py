"""Secrets in sentences, such as "the password for staging is ..."."""

import re
from collections.abc import Iterator

from codeloupe.text.masking.names import Kind, secret_names
from codeloupe.text.masking.values import (
    Span,
    is_mixed_case_password,
    is_secret,
    line_before,
    looks_generated,
    looks_like_password,
)

_WORDS_READ = 10
_NEXT_WORD = re.compile(
    r"[:,*]{0,3}+(?:[ \t]{1,8}+|[ ]?\r?\n[ #*>]{0,8}+\n?)"
    r"""(["'`]?(?:(?!\\[nr"])[^\s"]){1,200}+(?:"(?![,}]))?)"""
)
_OPENERS = ('"', "'", "`", "“", "‘", "**")
_QUOTES = "\"'`“”‘’*"
_ORDINARY = re.compile(
    r"[A-Z]{1,6}(?:[-.]?\d+)+[a-z]?|\d+(?:[-.,:/]\d+)*-?[A-Za-z-]*|\S+@\S+\.[a-z]+"
    r"|[\w-]+(?:[./][\w-]+)+|\S*[(\[{=<\\]\S*|[A-Za-z]+\d?(?:_[A-Za-z]+\d?)+"
)
_EARLIER = re.compile(r"""(?<![^\s"'`])([^\s"'`]{6,}+)["'`]? (?:as|is) (?:\w+ ){0,3}\Z""")
_USER_AND_PASSWORD = re.compile(
    r"(?i:\blog ?in|\bsign in|\bcredentials?|\baccount)\b[^\n/]{0,60}+"
    r"(?<!https:)(?<!http:)[ ]?/[ ]?`?([^\s`/]{6,100}+)(?![/`]\w)"
)


def find(text: str) -> Iterator[Span]:
    for name, kind in secret_names(text):
        noun = name[0].removesuffix(".")
        if (noun.isupper() or (noun.isalpha() and noun[1:].islower())) and noun.lower() != "pass":
            yield from _earlier_in_sentence(text, name.start(), kind)
            yield from _later_in_sentence(text, name.start() + len(noun), kind)
    for pair in _USER_AND_PASSWORD.finditer(text):
        if _is_secret_word(word := pair[1].rstrip(".,;)"), Kind.PASSWORD):
            yield pair.start(1), pair.start(1) + len(word)


def _earlier_in_sentence(text: str, at: int, kind: Kind) -> Iterator[Span]:
    before = line_before(text, at)[-120:]
    if (
        kind is Kind.PASSWORD
        and (word := _EARLIER.search(before))
        and _is_secret_word(word[1], kind)
    ):
        yield at - len(before) + word.start(1), at - len(before) + word.end(1)


def _later_in_sentence(text: str, at: int, kind: Kind) -> Iterator[Span]:
    previous = ""
    for count in range(_WORDS_READ):
        if not (match := _NEXT_WORD.match(text, at)):
            return
        gap, raw = text[at - 1 : match.start(1)], match[1].rstrip(".,;:)").lstrip("(")
        word = raw.strip(_QUOTES)
        is_stated = previous in ("is", "was", "-") or (
            ":" in gap and (count == 0 or kind is Kind.PASSWORD)
        )
        is_near = is_stated or count == 0 or previous == "to"
        if "\n" in gap and not is_near:
            return
        if (is_stated and _is_stated_secret(raw, word, kind)) or (
            (is_near or kind > Kind.KEY) and _is_secret_word(word, kind if is_near else Kind.KEY)
        ):
            start = match.start(1) + match[1].find(word)
            yield start, start + len(word)
            return
        if "\n" in gap or match[1][-1] in ".;" or not re.fullmatch(r"[\w@./'’-]*", word):
            return
        previous, at = word.lower(), match.end()


def _is_stated_secret(raw: str, word: str, kind: Kind) -> bool:
    """A plain word after "is" is more often an adjective, unless it is set off."""
    is_quoted = raw.startswith(_OPENERS) and raw[-1] in _QUOTES
    is_sure = is_quoted or word.isdigit() or word.count("-") > 2
    is_sure = is_sure or (looks_generated(word) and is_mixed_case_password(word))
    return is_sure and kind > Kind.KEY and is_secret(word, kind) and not re.search("[_(]", word)


def _is_secret_word(word: str, kind: Kind) -> bool:
    if _ORDINARY.fullmatch(word.rstrip("=")) and not (word.isalnum() and looks_generated(word)):
        return False
    return looks_like_password(word) and is_secret(word, kind)

"""Secrets in sentences, such as "the password for staging is ..."."""

import re
from collections.abc import Iterator

from codeloupe.llm.masking.names import Kind, secret_names
from codeloupe.llm.masking.values import Span, is_secret, looks_generated, looks_like_password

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
_USER_AND_PASSWORD = re.compile(
    r"(?i:\blog ?in|\bsign in|\bcredentials?|\baccount)\b[^\n/]{0,60}+"
    r"(?<!https:)(?<!http:)[ ]?/[ ]?`?([^\s`/]{6,100}+)(?![/`]\w)"
)


def find(text: str) -> Iterator[Span]:
    for name, kind in secret_names(text):
        is_word = name[0].isupper() or (name[0].isalpha() and name[0][1:].islower())
        if is_word and name[0].lower() != "pass":
            yield from _later_in_sentence(text, name.end(), kind)
    for pair in _USER_AND_PASSWORD.finditer(text):
        if _is_secret_word(word := pair[1].rstrip(".,;)"), Kind.PASSWORD):
            yield pair.start(1), pair.start(1) + len(word)


def _later_in_sentence(text: str, at: int, kind: Kind) -> Iterator[Span]:
    previous = ""
    for count in range(_WORDS_READ):
        if not (match := _NEXT_WORD.match(text, at)):
            return
        raw = match[1].rstrip(".,;:)").lstrip("(")
        word = raw.strip(_QUOTES)
        start = match.start(1) + match[1].find(word)
        is_stated = previous in ("is", "was", "to") or (count == 0 and ":" in match[0][:3])
        if "\n" in match[0] and not is_stated and count > 0:
            return
        # A plain word after "is" is more often an adjective, unless it is set off.
        is_set_off = raw.startswith(_OPENERS) or word.isdigit() or word.count("-") > 2
        is_whole = raw[-1:] in _QUOTES or word == raw
        is_sure = is_whole and is_stated and previous != "to" and is_set_off and kind > Kind.KEY
        is_near = is_stated or count == 0
        if (is_sure and is_secret(word, kind) and "_" not in word and "(" not in word) or (
            _is_secret_word(word, kind if is_near else Kind.KEY) and (is_near or kind > Kind.KEY)
        ):
            yield start, start + len(word)
            return
        if match[1][-1] in ".;" or not re.fullmatch(r"[\w@./'’-]*", word):
            return
        previous, at = word.lower(), match.end()


def _is_secret_word(word: str, kind: Kind) -> bool:
    if _ORDINARY.fullmatch(word.rstrip("=")) and not (word.isalnum() and looks_generated(word)):
        return False
    return looks_like_password(word) and is_secret(word, kind)

"""Cleans a reply: removes the model's reasoning, and normalises look-alike characters."""

import re

_OPENED_THOUGHTS = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)
_UNQUOTED_TAG = re.compile(r"""(?<![`'"])</think>|</think>(?![`'"])""")
_TAG_ON_ITS_LINE = re.compile(r"^[ \t]*</think>[ \t]*\r?$", re.MULTILINE)

_HYPHENS = "\u2010\u2011\u2012\u2212"
_SPACES = "\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f"
_INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_PLAIN = str.maketrans(_HYPHENS + _SPACES, "-" * len(_HYPHENS) + " " * len(_SPACES), _INVISIBLE)
_WORD = re.compile(rf"[\w{_HYPHENS}{_SPACES}{_INVISIBLE}]+")
WIDE_CITATION = r"[【［〔] ?(\d[\d ,;，、–-]{0,80})(?:[:†][^】］〕\n]{0,60})?[】］〕]"
"""Such as 【1, 2】 or 【3†L4-L9】. Its one group holds the numbers."""


def without_thoughts(text: str, prompt: str) -> str:
    """Some chat templates open the thoughts themselves, so the reply only closes them."""
    if opened := _OPENED_THOUGHTS.match(text):
        return text[opened.end() :]
    closing = _TAG_ON_ITS_LINE if "</think>" in prompt else _UNQUOTED_TAG
    for tag in closing.finditer(text):
        if not _ends_in_code(text[: tag.start()]):
            return text[tag.end() :]
    return text


def normalised(text: str, prompt: str) -> str:
    """Make hyphens, spaces and citation brackets ordinary, but for what is copied from `prompt`."""

    def word(found: re.Match[str]) -> str:
        plain = found[0].translate(_PLAIN)
        is_copied = plain != found[0] and any(map(str.isalnum, plain)) and found[0] in prompt
        return found[0] if is_copied else plain

    def citation(found: re.Match[str]) -> str:
        if found[0] in prompt:
            return found[0]
        # Without the space, `items[1]` would be read as an index.
        space = " " if re.match(r"\w", found.string[found.start() - 1 : found.start()]) else ""
        return f"{space}[{re.sub('[，、] ?', ', ', found[1].strip())}]"

    return re.sub(WIDE_CITATION, citation, _WORD.sub(word, text))


def _ends_in_code(text: str) -> bool:
    """Whether it stops inside a code fence, an edit block or a reply that is JSON."""
    return (
        len(re.findall(r"^[ \t]*```", text, re.MULTILINE)) % 2 == 1
        or len(re.findall(r"^<{7}", text, re.MULTILINE)) > text.count(">" * 7)
        or (text.lstrip().startswith('{"') and text.count("{") > text.count("}"))
    )

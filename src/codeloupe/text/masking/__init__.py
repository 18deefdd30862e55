"""Replace passwords and keys in a text before it goes to a model. Lines keep their numbers.

A prompt mixes excerpts of many languages, each cut at any line, so nothing here can rely on a
parser or a file's type. Each detector yields spans, and looks only a bounded distance around a
match, which keeps the time linear.
"""

import re
from collections.abc import Iterable, Iterator

from codeloupe.text.masking import assignments, calls, commands, formats, prose, structures, tables
from codeloupe.text.masking.values import MASK, Span, looks_generated
from codeloupe.text.masking.views import views

__all__ = ["MASK", "masked"]

_DETECTORS = (
    formats.find,
    assignments.find,
    calls.find,
    commands.find,
    structures.find,
    tables.find,
    prose.find,
)
_LINE_CONTENT = re.compile(r"\S(?:[^\r\n]*\S)?")
_WORD = re.compile(r"""[^\s"'`,;:=()<>\[\]{}|\\]{8,}""")


def masked(text: str) -> str:
    spans = [
        view.original(span)
        for view in views(text)
        for find in _DETECTORS
        for span in find(view.text)
    ]
    pieces, done = [], 0
    for start, end in _merged([*spans, *_repeats(text, spans)]):
        if text[start - 1 : start + 1] in ("\n+", "\n-"):  # the mark of a diff
            start += 1
        pieces += [text[done:start], _LINE_CONTENT.sub(MASK, text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def _repeats(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """Other places that hold a secret which was recognised once."""
    secrets = set(filter(looks_generated, (text[start:end] for start, end in spans)))
    if secrets:
        for word in _WORD.finditer(text):
            if (bare := word[0].rstrip(".")) in secrets:
                yield word.start(), word.start() + len(bare)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged

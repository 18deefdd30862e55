"""A text as it was before it was escaped as JSON, given line numbers or shown as a diff."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from codeloupe.text.masking.values import Span

# An excerpt may start or end inside a string.
_STRING = re.compile(r"""(?:"|(?=\\))((?:\\.|[^"\\\n])*+)"?""")
_ESCAPE = re.compile(r"""\\[nrt"'\\/]|&(?:quot|apos|amp|lt|gt);""")
_UNESCAPED = {"\\n": "\n", "\\r": "\r", "\\t": "\t", "&quot;": '"', "&apos;": "'", "&amp;": "&"}
_UNESCAPED |= {"&lt;": "<", "&gt;": ">"}
_ESCAPE_DEPTH = 2  # JSON inside JSON
_LINE_NUMBER = re.compile(
    r"^(?:[\w./-]{1,200}+:| {0,8}+L?)\d{1,7}+(?: ?[:|│→] ?|[\t ]|$)", re.MULTILINE
)
_IS_DIFF = re.compile(r"^(?:@@ |\+)", re.MULTILINE)
_DIFF_MARK = re.compile(r"^[-+ ]", re.MULTILINE)


@dataclass(frozen=True)
class View:
    text: str
    parent: "View | None" = None
    edits: list[int] = field(default_factory=list)
    """Where each replacement ends in `text`."""
    shifts: list[int] = field(default_factory=lambda: [0])
    """How many characters were dropped before the first replacement, and after each."""

    def original(self, span: Span) -> Span:
        """The same span in the text from which all views were made."""
        if self.parent is None:
            return span
        start, end = span
        start += self.shifts[bisect_right(self.edits, start)]
        end += self.shifts[bisect_right(self.edits, end)]
        return self.parent.original((start, end))

    def rewritten(self, replacements: Iterable[tuple[Span, str]]) -> "View":
        pieces, edits, shifts, done = [], [], [0], 0
        for (start, end), new in replacements:
            pieces += [self.text[done:start], new]
            shifts.append(shifts[-1] + end - start - len(new))
            edits.append(end - shifts[-1])
            done = end
        return View("".join([*pieces, self.text[done:]]), self, edits, shifts) if edits else self

    def without(self, pattern: re.Pattern[str]) -> "View":
        return self.rewritten((match.span(), "") for match in pattern.finditer(self.text))


def views(text: str) -> Iterator[View]:
    """The text itself, and also its plain form if that differs. Either may be the real one."""
    yield (first := View(text))
    view = first
    for _ in range(_ESCAPE_DEPTH):
        view = view.rewritten(_unescapings(view.text))
    view = view.without(_LINE_NUMBER)
    if view is not first:
        yield view
    if _IS_DIFF.search(view.text):
        yield view.without(_DIFF_MARK)


def _unescapings(text: str) -> Iterator[tuple[Span, str]]:
    """Decode each string that holds escapes, and put it on lines of its own."""
    for string in _STRING.finditer(text):
        start, end = string.span(1)
        if escapes := list(_ESCAPE.finditer(text, start, end)):
            if string.start() < start:
                yield (string.start(), start), "\n"
            yield from ((e.span(), _UNESCAPED.get(e[0], e[0][1])) for e in escapes)
            if string.end() > end:
                yield (end, string.end()), "\n"

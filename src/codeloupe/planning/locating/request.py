"""A request, taken apart into its title, its sentences, pasted code and stack traces."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from codeloupe.planning.locating.boilerplate import without_boilerplate
from codeloupe.planning.locating.traces import Trace, traces_in
from codeloupe.text.change_requests import without_labels
from codeloupe.text.wording import valid_text
from codeloupe.text.words import word_set

_FENCE = re.compile(r"\s*(?:```|~~~)[^`]*")
_CODE = re.compile(
    r"(?:\t| {4})(?!\s*[-*] )|\s*(?:>>>|\.\.\. |In \[|Out\[|\$ |@\w|[)\]}])"
    r"|\s*(?:class|def|from|import|func|fn|const|let|var|return) .*[(=:.]"
    r"|\s*[\w.\[\], ]{1,60} [-+:]?= |.*[{};(]\s*$|\s*[\w.]+\(.*\)\s*$"
)
_LABEL = re.compile(
    r"^[\s*#]*(?:(?!UTF|SHA|ISO|RFC)[A-Z]{1,8}-\d+\b[*:.]*"
    r"|(?i:\[?(?:bug|feature(?: request)?|enhancement|proposal)[]:]+))"
)
_LONGEST_CODE = 400
_LONGEST_TITLE = 300
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")


class Part(Enum):
    TITLE = auto()
    PROSE = auto()
    CODE = auto()
    """Pasted code or output."""
    TRACE = auto()


@dataclass(frozen=True)
class Request:
    lines: tuple[tuple[Part, str], ...]
    traces: tuple[Trace, ...]

    def text(self, *parts: Part) -> str:
        return "\n".join(line for part, line in self.lines if part in parts)

    def without(self, texts: Iterable[str]) -> Self:
        longest_first = sorted(set(texts) - {""}, key=lambda text: (-len(text), text))
        unwanted = re.compile("|".join(map(re.escape, longest_first)))
        return replace(self, lines=tuple((p, unwanted.sub("", line)) for p, line in self.lines))


def read_request(typed: str) -> Request:
    text = without_labels(valid_text(typed)).replace("\u200b", "")
    lines = without_boilerplate(text)
    if not any(line.strip() for line in lines):  # "Version" may be all that someone asks about
        lines = text.splitlines()
    traces = tuple(traces_in(lines))
    return Request(tuple(_with_title(list(_parts(lines, traces)))), traces)


def title_of(typed: str) -> str:
    return read_request(typed).text(Part.TITLE).strip()


def without_opener(title: str) -> str:
    first, _, rest = title.strip().partition(" ")
    return rest if rest and first.lower() in word_set("locating_openers") else title


def _parts(lines: Sequence[str], traces: Sequence[Trace]) -> Iterator[tuple[Part, str]]:
    in_traces = {number for trace in traces for number in trace.lines}
    fenced, is_first = False, True
    for number, line in enumerate(lines):
        if _FENCE.fullmatch(line):
            fenced = not fenced
        elif number in in_traces:
            yield Part.TRACE, line
        elif line.strip():
            is_code = fenced or (not is_first and _CODE.match(line[:_LONGEST_CODE]))
            yield Part.CODE if is_code else Part.PROSE, line
            is_first = False


def _with_title(lines: list[tuple[Part, str]]) -> list[tuple[Part, str]]:
    """The first line is the title. Of a long paragraph, only the first sentence is."""
    if not lines or lines[0][0] is not Part.PROSE:
        return lines
    first = _LABEL.sub("", lines[0][1]) or lines[0][1]
    title, *rest = _SENTENCE_END.split(first, 1) if len(first) > _LONGEST_TITLE else [first]
    return [(Part.TITLE, title), *((Part.PROSE, line) for line in rest), *lines[1:]]

"""Text that a request shares with the code: messages that it prints, and pasted lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from math import fsum
from typing import NamedTuple

import numpy as np

from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.model import Clue
from codeloupe.planning.locating.request import Part, Request
from codeloupe.reading.filetypes import file_type
from codeloupe.storage.content import Field
from codeloupe.storage.generation import StoredPassage
from codeloupe.text.tokens import content_terms, words

_QUOTED = re.compile(r"""["“]([^"“”]{8,})["”]|(?<!\w)['‘]([^'‘’]{8,})['’](?!\w)|`([^`]{8,})`""")
_REPORTED = re.compile(
    r"(?i:error|exception|warning|panic(?:ked)?|fatal|failed|message)\w{0,3}\W{0,3}:"
)
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`)"""
_TRIPLE = r'''""".*?"""|\'\'\'.*?\'\'\''''
# Neighbouring strings are one message, also with a value added between them.
_LITERAL = re.compile(
    rf"(?<=[(=])\s*[a-z]?(?:{_TRIPLE})|(?P<doc>{_TRIPLE})"
    rf"|(?<!\w)[a-zA-Z]{{0,2}}{_STRING}(?:(?:\s*[+.]\s*[\w$.()]+\s*[+.]|\s*[+.\\])?\s*[a-z]?{_STRING})*",
    re.DOTALL,
)
_NOT_PRINTED = re.compile(
    r"""%(?:\(\w+\))?[-+#\d.]*[a-zA-Z]|[$#]?\{[^{}]*}|\$\w+|\\[nrt]|^\s*[a-zA-Z]{1,2}(?=["'])"""
    r"""|(?<=["'])\s*[+.]\s*[\w$.()]+\s*[+.]\s*(?=["'])|(?<=\s)[fru](?=["'])"""
)
_QUOTES_WITH_BACKTICKS = ("javascript", "typescript", "tsx", "vue", "svelte", "go")
_FEWEST_WORDS = 3
_WORDS_IN_A_RUN = 5  # so many in a row are no accident, even if the message was reworded since
_MOST_WORDS = 60
_LONGEST_OUTPUT = 160  # a longer line of prose is a paragraph
_MOST_MESSAGES = 40
_PASSAGES_TRIED = 5
_SURE_RARITY = 1.5
_SHORTEST_LINE = 24
_MOST_LINES = 150
_SHOWN = 90


class _Literal(NamedTuple):
    line: int
    text: str
    words: list[str]
    """Those that are always printed."""
    gaps: int
    """The number of placeholders."""


def message_clues(request: Request, code: Codebase) -> Iterator[Clue]:
    """Strings whose fixed words are all in a message, in order, whatever fills their gaps."""
    for message in _messages(request):
        said = words(message.casefold())[:_MOST_WORDS]
        found: dict[int, Clue] = {}
        for file, passage in _likely_passages(message, code):
            for literal in _literals(passage):
                shared = _shared_words(literal, said)
                rarity = fsum(map(code.rarity, set(content_terms(" ".join(shared)))))
                strength = min(1, rarity / _SURE_RARITY) * min(1, len(shared) / _WORDS_IN_A_RUN)
                if strength > (found[file].strength if file in found else 0):
                    reason = (
                        f"line {literal.line} has the quoted message {_shortened(literal.text)}"
                    )
                    found[file] = Clue(file, strength, reason, code.symbol_at(file, literal.line))
        for clue in found.values():
            yield replace(clue, strength=clue.strength / len(found))


def line_clues(request: Request, code: Codebase) -> Iterator[Clue]:
    """Lines of the implementation that were pasted, alone or in a diff."""
    pasted = (line.strip().lstrip("+-").strip() for line in request.text(Part.CODE).split("\n"))
    long_enough = [line for line in dict.fromkeys(pasted) if len(line) >= _SHORTEST_LINE]
    for line in long_enough[:_MOST_LINES]:
        found = {
            file: passage.start_line + at
            for file, passage in _passages_with_all(line, code)
            for at, own in enumerate(passage.text.split("\n"))
            if own.strip() == line
        }
        for file, number in found.items():
            reason = f'line {number} is pasted in the request: "{_shortened(line)}"'
            yield Clue(file, 1 / len(found), reason, code.symbol_at(file, number))


def _messages(request: Request) -> list[str]:
    """Errors and warnings first, then quotations, then whatever else may be output."""
    reported, quoted, other = [], [], []
    for part, line in request.lines:
        if part is not Part.TRACE and _REPORTED.search(line):
            reported.append(line)
        elif part is not Part.TRACE:
            quoted += ["".join(groups) for groups in _QUOTED.findall(line)]
            other += [line] if part is not Part.PROSE or len(line) < _LONGEST_OUTPUT else []
    found = dict.fromkeys(text.strip() for text in (*reported, *quoted, *other))
    return [text for text in found if len(words(text)) >= _FEWEST_WORDS][:_MOST_MESSAGES]


def _literals(passage: StoredPassage) -> Iterator[_Literal]:
    has_templates = file_type(passage.path).name in _QUOTES_WITH_BACKTICKS
    for match in _LITERAL.finditer(passage.text):
        if not match["doc"] and (has_templates or not match[0].startswith("`")):
            line = passage.start_line + passage.text.count("\n", 0, match.start())
            fixed, gaps = _NOT_PRINTED.subn(" ", match[0])
            yield _Literal(line, match[0], words(fixed.casefold())[: 2 * _MOST_WORDS], gaps)


def _shared_words(literal: _Literal, said: Sequence[str]) -> list[str]:
    fixed = literal.words
    if len(set(fixed) & set(said)) < _FEWEST_WORDS:
        return []
    runs = SequenceMatcher(None, fixed, said, autojunk=False).get_matching_blocks()[:-1]
    shared = [word for run in runs for word in fixed[run.a : run.a + run.size]]
    longest = max(run.size for run in runs)
    is_whole = len(shared) == len(fixed) and longest > 1 and len(runs) <= literal.gaps + 1
    return shared if is_whole or longest >= min(_WORDS_IN_A_RUN, len(said)) else []


def _likely_passages(message: str, code: Codebase) -> Iterator[tuple[int, StoredPassage]]:
    generation = code.generation
    index = generation.keywords[Field.PASSAGE]
    # Each term counts once: a passage that repeats one of the values is not where they are printed.
    scores = np.zeros(generation.rows, dtype=np.float32)
    for term in dict.fromkeys(content_terms(message)[:_MOST_WORDS]):
        scores[index.rows_with(term)] += code.rarity(term, Field.PASSAGE) ** 0.5
    rows = np.flatnonzero((scores > 0) & code.is_code[generation.file_of_row])
    for row in rows[np.argsort(-scores[rows], kind="stable")[:_PASSAGES_TRIED]].tolist():
        yield int(generation.file_of_row[row]), generation.passage(row)


def _passages_with_all(line: str, code: Codebase) -> Iterator[tuple[int, StoredPassage]]:
    generation = code.generation
    index = generation.keywords[Field.PASSAGE]
    postings = sorted(map(index.rows_with, set(content_terms(line))), key=len)
    if len(postings) < _FEWEST_WORDS:
        return
    rows = postings[0][code.is_code[generation.file_of_row[postings[0]]]]
    for others in postings[1:]:
        rows = rows[np.isin(rows, others)]
    for row in rows.tolist() if len(rows) <= _PASSAGES_TRIED else ():
        yield int(generation.file_of_row[row]), generation.passage(row)


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN else f"{text[: _SHOWN - 1]}…"

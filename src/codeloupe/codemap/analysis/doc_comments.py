"""Extracts opening sentences from doc comments, READMEs and manifests, with their lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codeloupe.codemap.analysis.code_index import CodeIndex, folder_of
from codeloupe.codemap.analysis.conventions import WORDS, name_words
from codeloupe.evidence import Excerpt, Symbol
from codeloupe.reading.syntax.trivia import shorten
from codeloupe.text.sentences import split_sentences

_LONGEST = 240
_FEWEST_WORDS = 3
_HEAD_LINES = 80
_MARKUP = (
    (re.compile(r"!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])|</?(?:p|b|i|em|strong|a|br)\b[^>]*>"), ""),
    (re.compile(r"\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])?"), r"\1"),
    (re.compile(r"(?::[\w:]+:|\{\w+\})`(?:~[\w.]*\.|[~.!])?([^`]+?)(?: <[^>`]+>)?`"), r"`\1`"),
    (re.compile(r"`([^`<]+?)\s*<[^>]+>`_+"), r"\1"),
    (re.compile(r"\{@\w+ ([^}]+)\}|``([^`]+)``"), r"`\1\2`"),
    (re.compile(r"(?<![\w`])\*{1,2}([^*]+)\*{1,2}(?![\w`])"), r"\1"),
    (re.compile(r"(?<=`)_\b|:(?=:$)"), ""),
)
_NOT_PROSE = re.compile(
    r"\s*(?:[#<|>=~@+]|:(?![\w:]+`)|\.\. |[-*] |\d+\. "
    r"|\[!|!\[|\[[^\]]+\]:|---|!!!|\?\?\?|```)| {4}|\t"
)
_BOILERPLATE = re.compile(
    r"copyright|licen[sc]e|\(c\)|spdx|all rights|this file is part|eslint|@ts-|pylint|noqa|-\*-"
    r"|go:build|\+build|^todo|^fixme|^note\b|^see\b|^deprecated|^use strict",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"(?:It|They|The|This|An?|[A-Z][a-z]+s) .*\.")
_DOCSTRING = re.compile(r"""\A(?:\s*+#[^\n]*+)*+\s*+[ru]?("{3}|'{3})(.*?)\1""", re.DOTALL)
_INNER_DOC = re.compile(r"(?:^//!.*\n)+", re.MULTILINE)
_PACKAGE_DOC = re.compile(r"^(?://|/\*)\s*(Package \w+ (?s:.*?))^package ", re.MULTILINE)
_FILE_COMMENT = re.compile(r"\A\s*/\*\*((?:(?!\*/).)*)\*/\n(?=\n|import|package)", re.DOTALL)
_MARGIN = re.compile(r"^[ \t]*(?://!?|\*/?) ?", re.MULTILINE)
_DESCRIPTION = re.compile(
    r"""^\s{0,4}"?description"?\s*[=:]\s*(?:"{3}\s*(.+?)"{3}|"(.+?)",?$|'(.+?)',?$|(\w[^\n]+))"""
    r"|<description>(.+?)</description>",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)


@dataclass(frozen=True)
class CitedText:
    text: str
    evidence: tuple[Excerpt, ...]
    next_sentence: str = ""
    """The sentence that follows it in the same paragraph."""


def first_sentence(text: str) -> str:
    return next(iter(_sentences(_first_paragraph(text))), "")


def _first_paragraph(text: str) -> str:
    prose = (part for part in re.split(r"\n\s*\n", text.strip()) if not _NOT_PROSE.match(part))
    return re.split(r"\n\s*(?:@\w|:\w[^:`\n]*:(?![`\w])|[-*] )", next(prose, ""))[0]


def _sentences(paragraph: str) -> list[str]:
    """The first two, without markup. None if the first says too little, or is a legal notice."""
    paragraph = " ".join(paragraph.split())
    for pattern, replacement in _MARKUP:
        paragraph = pattern.sub(replacement, paragraph)
    found: list[str] = []
    for sentence in split_sentences(paragraph.strip())[:2]:
        is_short = len(sentence.split()) < _FEWEST_WORDS and len(sentence) < 20
        if (is_short and sentence.isascii()) or _BOILERPLATE.search(sentence):
            break
        if found and (len(found[0] + sentence) > _LONGEST or not _GOES_ON.fullmatch(sentence)):
            break
        sentence = shorten(sentence.rstrip(":;, "), _LONGEST)
        found.append(sentence if sentence.endswith((".", "!", "?", "…", "。")) else f"{sentence}.")
    return found


def _cited(paragraph: str, evidence: Excerpt) -> CitedText | None:
    found = _sentences(paragraph)
    return CitedText(found[0], (evidence,), "".join(found[1:])) if found else None


def about_symbol(index: CodeIndex, symbol: Symbol) -> CitedText | None:
    paragraph = _first_paragraph(symbol.doc)
    if set(name_words(paragraph)) <= WORDS["comment_filler"] | set(name_words(symbol.qualified)):
        return None
    opening = paragraph.partition("\n")[0].strip()
    near = index.lines(symbol.path)[symbol.start_line - 1 : symbol.end_line]
    found = (n for n, line in enumerate(near, symbol.start_line) if opening in line)
    at, named = next(found, symbol.start_line), index.naming_line(symbol)
    last = max(at + paragraph.count("\n"), min(named, at + 30))
    return _cited(paragraph, index.excerpt(symbol.path, min(at, named), last))


def about_file(index: CodeIndex, path: str) -> CitedText | None:
    head = "\n".join(index.lines(path)[:_HEAD_LINES]) + "\n"
    if path.endswith((".py", ".pyi")):
        head = index.text(path)
    for pattern, group in ((_DOCSTRING, 2), (_INNER_DOC, 0), (_PACKAGE_DOC, 1), (_FILE_COMMENT, 1)):
        if found := pattern.search(head):
            first = head.count("\n", 0, found.start(group)) + 1
            lines = [line.strip() for line in _MARGIN.sub("", found[group]).split("\n")]
            return next(paragraphs(index, path, lines, first, most=1), None)
    return None


def about_project(index: CodeIndex, folder: str) -> CitedText | None:
    """The description in a folder's manifest, unless it was copied from the workspace's."""
    for path in index.manifests:
        if folder_of(path) == folder and (found := _DESCRIPTION.search(text := index.text(path))):
            group = found.lastindex or 0
            others = (other for other in index.manifests if folder_of(other) != folder)
            if folder != index.root and any(found[0] in index.text(other) for other in others):
                continue
            first, last = (text.count("\n", 0, at) + 1 for at in found.span(group))
            if cited := _cited(found[group], index.excerpt(path, first, last)):
                return cited
    return None


def opening_of(index: CodeIndex, path: str, most: int = 3) -> list[CitedText]:
    return list(paragraphs(index, path, index.lines(path)[:_HEAD_LINES], 1, most))


def paragraphs(
    index: CodeIndex, path: str, lines: list[str], first: int, most: int
) -> Iterator[CitedText]:
    """The first sentence of each of the first paragraphs of prose."""
    held: list[str] = []
    fenced = False
    for number, line in enumerate([*lines, ""], first):
        fenced ^= line.lstrip().startswith("```")
        if re.fullmatch(r"\s*([-=~^*])\1{2,}\s*", line):  # what came before was a title
            held = []
        elif line.strip() and not fenced and not line.lstrip().startswith(("```", "#")):
            held.append(line)
        elif held:
            if not _NOT_PROSE.match(held[0]):
                place = index.excerpt(path, number - len(held), number - 1)
                yield from filter(None, [_cited(_first_paragraph("\n".join(held)), place)])
                if not (most := most - 1):
                    return
            held = []

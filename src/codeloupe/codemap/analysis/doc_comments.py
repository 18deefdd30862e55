"""Extracts opening sentences from doc comments, READMEs and manifests, with their lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from codeloupe.codemap.analysis.code_index import CodeIndex, folder_of
from codeloupe.codemap.analysis.conventions import WORDS, name_words
from codeloupe.codemap.analysis.manifests import description_in
from codeloupe.evidence import Excerpt, Symbol
from codeloupe.reading.syntax.trivia import shorten
from codeloupe.text.markdown import mask_code
from codeloupe.text.sentences import split_sentences
from codeloupe.text.words import word_lines

_LONGEST = 240
_FEWEST_WORDS = 3
_HEAD_LINES = 80
_ROLES = (
    (re.compile(r"(?::[\w:]+:|\{\w+\})`(?:~[\w.]*\.|[~.!])?([^`]+?)(?: <[^>`]+>)?`"), r"`\1`"),
    (re.compile(r"`([^`<]+?)\s*<[^>]+>`_+"), r"\1"),
    (re.compile(r"\{@\w+ ([^}]+)\}|``([^`]+)``"), r"`\1\2`"),
    (re.compile(r"(?<=`)_\b|:(?=:$)"), ""),
)
# Each gives way to its group. Markup opens a word, unlike the signs in `args[1:]` and `a * b`.
_MARKUP = (
    re.compile(r"!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])()"),
    re.compile(r"</?(?:p|b|i|em|strong|br)\s*/?>()|<(?:a|p) \w+=[^>]*>|</a>"),
    re.compile(r"(?<![\w\])])\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])"),
    re.compile(r"(?<![\w\])])\[(`[^`]+`|[A-Z][\w.]+(?: \w+)*)\](?!\w)"),
    re.compile(r"(?<!\w)_([^_\s](?:[^_]*[^_\s])?)_(?!\w)"),
    re.compile(r"(?<![\w*])\*{1,2}([^*\s](?:[^*]*[^*\s])?)\*{1,2}(?![\w*])"),
)
_NOT_PROSE = re.compile(
    r"\s*(?:[#<|>=~@+]|:(?![\w:]+`)|\.\. |[-*] |\d+\. "
    r"|\[!|!\[|\[[^\]]+\]:|---|!!!|\?\?\?|```)| {4}|\t"
)
_BOILERPLATE = re.compile(
    r"copyright|licen[sc]e|\(c\)|spdx|all rights|this file is part|eslint|@ts-|pylint|noqa|-\*-"
    r"|go:build|\+build|^todo|^fixme|^note\b|^see\b|^deprecated|^use strict|following.*:$|"
    + "|".join(map(re.escape, word_lines("map_placeholders"))),
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"(?:It|They|The|This|An?|[A-Z][a-z]+s) .*\.")
_DOCSTRING = re.compile(r"""\A(?:\s*+#[^\n]*+)*+\s*+[ru]?("{3}|'{3})(.*?)\1""", re.DOTALL)
_INNER_DOC = re.compile(r"(?:^//!.*\n)+", re.MULTILINE)
_PACKAGE_DOC = re.compile(r"^(?://|/\*)\s*(Package \w+ (?s:.*?))^package ", re.MULTILINE)
_DOC_GO = re.compile(r"^/\*((?:(?!\*/).)*)\*/\npackage ", re.MULTILINE | re.DOTALL)
_FILE_COMMENT = re.compile(r"\A\s*/\*\*((?:(?!\*/).)*)\*/\n(?=\n|import|package)", re.DOTALL)
_MARGIN = re.compile(r"^[ \t]*(?://!?|\*/?) ?", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} +(.+)|<h[1-6]\b[^>]*>(.*)")
_UNDERLINE = re.compile(r"\s*([-=~^*])\1{2,}\s*")
_INTRODUCTION = re.compile(r"\W*(?:about|description|introduction|overview|summary|what)\b", re.I)
_NAME = re.compile(r"[\w.-]+(?: [\w.-]+){0,4}")
_TAGLINE = re.compile(r"^> #+ ")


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
    found: list[str] = []
    for sentence in split_sentences(_without_markup(paragraph))[:2]:
        is_short = len(sentence.split()) < _FEWEST_WORDS and len(sentence) < 20
        if (is_short and sentence.isascii()) or _BOILERPLATE.search(sentence):
            break
        if found and (len(found[0] + sentence) > _LONGEST or not _GOES_ON.fullmatch(sentence)):
            break
        sentence = shorten(sentence.rstrip(":;, "), _LONGEST)
        found.append(sentence if sentence.endswith((".", "!", "?", "…", "。")) else f"{sentence}.")
    return found


def _without_markup(text: str) -> str:
    """One line of plain text. Code spans stay as they are."""
    text = " ".join(text.split())
    for pattern, replacement in _ROLES:
        text = pattern.sub(replacement, text)
    for pattern in _MARKUP:
        for found in reversed(list(pattern.finditer(mask_code(text)))):
            text = text[: found.start()] + text[slice(*found.span(1))] + text[found.end() :]
    return text.strip()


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
    patterns = [(_DOCSTRING, 2), (_INNER_DOC, 0), (_PACKAGE_DOC, 1), (_FILE_COMMENT, 1)]
    for pattern, group in patterns + [(_DOC_GO, 1)] * (path.rpartition("/")[2] == "doc.go"):
        if found := pattern.search(head):
            first = head.count("\n", 0, found.start(group)) + 1
            lines = [line.strip() for line in _MARGIN.sub("", found[group]).split("\n")]
            return next(paragraphs(index, path, lines, first, most=1), None)
    return None


def about_project(index: CodeIndex, folder: str) -> CitedText | None:
    """The description in a folder's manifest, unless it was copied from the workspace's."""
    for path in index.manifests:
        if folder_of(path) == folder and (text := description_in(path, index.text(path))):
            others = (other for other in index.manifests if folder_of(other) != folder)
            if folder != index.root and any(text in index.text(other) for other in others):
                continue
            lines = list(enumerate(index.lines(path), 1))
            holding = [n for n, line in lines if text.partition("\n")[0][:40] in line]
            keyed = [n for n, line in lines if "description" in line.lower()]
            first = min(holding or keyed or [1], key=lambda n: (n not in keyed, n))
            if cited := _cited(text, index.excerpt(path, first, first + text.count("\n"))):
                return cited
    return None


def opening_of(index: CodeIndex, path: str, most: int = 3) -> list[CitedText]:
    lines = [_TAGLINE.sub("", line) for line in index.lines(path)[:_HEAD_LINES]]
    return list(paragraphs(index, path, lines, 1, most))


def introduction_of(index: CodeIndex, path: str) -> CitedText | None:
    """A README's first sentence, unless it is in a section on something else, such as set-up."""
    for cited in opening_of(index, path, 1):
        above = [
            text for line, text in _headings(index, path) if line < cited.evidence[0].start_line
        ]
        if len(above) < 2 or _INTRODUCTION.match(above[-1]):
            return cited
    return None


def title_of(index: CodeIndex) -> CitedText | None:
    """The README's title, if it is short enough to be the project's name."""
    if readme := index.readmes.get(index.root):
        line, heading = next(_headings(index, readme), (0, ""))
        if _NAME.fullmatch(title := _without_markup(heading)):
            return CitedText(title, (index.excerpt(readme, line),))
    return None


def _headings(index: CodeIndex, path: str) -> Iterator[tuple[int, str]]:
    """A README that opens with a section has no title, so an empty one stands in for it."""
    lines = index.lines(path)[:_HEAD_LINES]
    if next((line for line in lines if _HEADING.match(line)), "").startswith("##"):
        yield 0, ""
    for number, (line, below) in enumerate(pairwise([*lines, ""]), 1):
        if found := _HEADING.match(line):
            yield number, found[1] or found[2]
        elif line.strip() and _UNDERLINE.fullmatch(below):
            yield number, line


def paragraphs(
    index: CodeIndex, path: str, lines: list[str], first: int, most: int
) -> Iterator[CitedText]:
    """The first sentence of each of the first paragraphs of prose."""
    held: list[str] = []
    fenced = False
    for number, line in enumerate([*lines, ""], first):
        fenced ^= line.lstrip().startswith("```")
        if _UNDERLINE.fullmatch(line):  # what came before was a title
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

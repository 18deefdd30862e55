"""Which files of a source may be specifications, and their blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from codeloupe.evidence import Unit
from codeloupe.reading.filetypes import WEB_PAGE, Category
from codeloupe.reading.structure.blocks import Block, Kind
from codeloupe.reading.structure.markers import ID
from codeloupe.reading.structure.parser import parse_blocks
from codeloupe.requirements.extraction.plain_titles import with_plain_titles
from codeloupe.requirements.extraction.sections import SPECIFICATION_NAME, with_sections
from codeloupe.storage.generation import Generation, IndexedFile
from codeloupe.text.markdown import one_line
from codeloupe.text.patterns import either
from codeloupe.tools.document_lines import document_lines

_BOILERPLATE_NAMES = either(
    r"(?:un)?licen[sc]es? copying copyright (?-i:NOTICES?) patents authors contributors "
    r"changelog (?-i:CHANGES|HISTORY|NEWS) release.?notes code.of.conduct cla dco "
    r"contributing third.party.\w+ agents claude pull.request.template"
)
_BOILERPLATE = re.compile(
    rf"(?:^|/){_BOILERPLATE_NAMES}(?:[-_.](?:mit|apache|bsd|l?gpl|lesser)[\w.-]*|\.\w+)?$"
    r"|(?:^|/)(?:licen[sc]es|\.github|node_modules|vendor|third.party)/",
    re.IGNORECASE,
)
_TEST_DATA = re.compile(r"(?:^|/)(?:tests?|testdata|fixtures|releases?)/", re.IGNORECASE)
_FORMAL = re.compile(
    rf"\b(?:shall|SHALL|MUST)\b|^\W{{0,6}}{ID}\b.{{0,200}}\b(?:must|should)\b"
    r"|\bAs an? .{1,60}, I (?:want|need)\b|\b(?:Requirement|User [Ss]tory): ",
    re.MULTILINE,
)
_LONGEST_TITLE = 120
_FORMAL_ENOUGH = 3
_CHARACTERS_PER_FORMAL_WORD = 1500


@dataclass(frozen=True)
class Document:
    path: str
    blocks: tuple[Block, ...]

    @property
    def title(self) -> str:
        """Its first line if that is short enough to be a title, or else its file's name."""
        first = self.blocks[0] if self.blocks else None
        if first and first.kind is Kind.HEADING and len(first.words.text) <= _LONGEST_TITLE:
            return one_line(first.words.text)
        return self.path.rpartition("/")[2]


def is_code_base(generation: Generation) -> bool:
    """A script or two among documents does not make a folder a code base."""
    return 4 * sum(bool(file.symbols) for file in generation.files) > sum(
        file.type.category is Category.DOCUMENT and file.type is not WEB_PAGE
        for file in generation.files
    )


def is_boilerplate(path: str) -> bool:
    return _BOILERPLATE.search(path) is not None


def specifications(generation: Generation) -> Iterator[Document]:
    """Among code, a manual says "must" too, so a text has to be named or worded as a contract."""
    among_code = is_code_base(generation)
    for file in generation.files:
        if file.type.category not in (Category.DOCUMENT, Category.PROSE):
            continue
        if len(generation.files) > 1 and is_boilerplate(file.path):
            continue
        if not among_code or _is_specification(generation, file):
            yield _read_document(generation, file)


def _read_document(generation: Generation, file: IndexedFile) -> Document:
    blocks = parse_blocks(file.type, list(document_lines(generation, file)))
    if all(block.words.page.unit is Unit.SHEET for block in blocks):
        name = re.sub(r"[\W_]+", " ", PurePosixPath(file.path).stem)
        named = (replace(block, section=f"{name} {block.heading}") for block in blocks)
        return Document(file.path, tuple(named))  # a sheet's only title may be its file's name
    return Document(file.path, tuple(with_sections(list(with_plain_titles(blocks)))))


def _is_specification(generation: Generation, file: IndexedFile) -> bool:
    if _TEST_DATA.search(file.path):
        return False
    if SPECIFICATION_NAME.search(file.path):
        return True
    if file.type.category is Category.DOCUMENT and file.type.name not in ("csv", "webpage"):
        return True
    text = generation.text(file)
    formal = len(_FORMAL.findall(text))
    return formal >= max(_FORMAL_ENOUGH, len(text) / _CHARACTERS_PER_FORMAL_WORD)

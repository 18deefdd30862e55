"""From the lines of a file or a passage to its blocks."""

from collections.abc import Sequence

from codeloupe.evidence import Excerpt
from codeloupe.reading.documents.asides import is_aside
from codeloupe.reading.filetypes import Category, FileType, type_at
from codeloupe.reading.structure.blocks import Block, Line
from codeloupe.reading.structure.document_blocks import document_blocks
from codeloupe.reading.structure.spans import Fragment, Page
from codeloupe.reading.structure.text_blocks import text_blocks


def parse_blocks(kind: FileType, lines: Sequence[Line], asides: bool = False) -> tuple[Block, ...]:
    """`asides` keeps comments, page margins and hidden sheets."""
    if kind.category is not Category.DOCUMENT:
        return tuple(text_blocks(lines))
    kept = [line for line in lines if asides or not is_aside(line.fragment.text, line.heading)]
    return tuple(document_blocks(kept))


def read_passage(passage: Excerpt, asides: bool = False) -> tuple[Block, ...]:
    page = Page(passage.source, passage.path, passage.page, passage.unit, passage.page_label)
    numbered = enumerate(passage.text.split("\n"), passage.start_line)
    lines = [Line(Fragment(page, number, text), passage.heading) for number, text in numbered]
    return parse_blocks(type_at(passage), lines, asides)

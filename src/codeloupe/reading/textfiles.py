"""Choose how a text is cut: along its syntax, its headings or its paragraphs."""

from codeloupe.languages import LANGUAGES, grammar_for
from codeloupe.reading.chunking import cut_data, cut_sections, cut_text
from codeloupe.reading.filetypes import Category, FileType
from codeloupe.reading.headings import markdown_sections, underlined_sections
from codeloupe.reading.model import Part


def read_text(text: str, kind: FileType) -> Part:
    if kind.name in LANGUAGES:
        from codeloupe.reading.syntax.source import read_source  # Imports tree-sitter.

        grammar = grammar_for(kind.name, text)
        part = read_source(text, grammar)
        if part.definitions or not grammar.is_embedded:
            return part
    match kind.category, kind.name:
        case Category.DATA, _:
            passages = cut_data(text)
        case Category.PROSE, "markdown":
            passages = cut_sections(text, markdown_sections(text))
        case Category.PROSE, "rst" | "text":
            passages = cut_sections(text, underlined_sections(text))
        case _:
            passages = cut_text(text)
    return Part(text, tuple(passages))

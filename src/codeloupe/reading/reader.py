"""Send each file to the reader for its type. Heavy readers are imported when first needed."""

from codeloupe.reading.filetypes import Category, file_type
from codeloupe.reading.model import Part, Reading, ReadOptions
from codeloupe.reading.notebook import read_notebook
from codeloupe.reading.text import cut_text, decode
from codeloupe.reading.textfiles import read_text

READER_VERSION = 2
"""Raise this whenever the same bytes would be read differently: it expires cached readings."""


def read(path: str, data: bytes, options: ReadOptions) -> Reading:
    """Read one file. Of `path`, only its file type matters.

    Raises `UnreadableError`, with a reason for the user, when nothing can be read.
    """
    kind = file_type(path)
    if kind.category is Category.DOCUMENT:
        return _read_document(kind.name, data, options)
    if kind.name == "notebook":
        return read_notebook(decode(data))
    return Reading((read_text(decode(data), kind),))


def read_plain(data: bytes) -> Reading:
    """Read a file with no parser, for when its parser crashed or stalled."""
    text = decode(data)
    return Reading((Part(text, tuple(cut_text(text))),))


def _read_document(name: str, data: bytes, options: ReadOptions) -> Reading:
    match name:
        case "pdf":
            from codeloupe.reading.documents.pdf import read_pdf

            return read_pdf(data, options)
        case "docx":
            from codeloupe.reading.documents.word import read_word

            return read_word(data, options)
        case "pptx":
            from codeloupe.reading.documents.slides import read_slides

            return read_slides(data, options)
        case "xlsx":
            from codeloupe.reading.documents.sheets import read_workbook

            return read_workbook(data, options)
        case _:
            from codeloupe.reading.documents.sheets import read_csv

            return read_csv(data, options)

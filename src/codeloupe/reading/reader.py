"""Send each file to the reader for its type. Heavy readers are imported when first needed."""

from codeloupe.reading.filetypes import Category, FileType, file_type
from codeloupe.reading.model import Part, Reading, ReadOptions
from codeloupe.reading.notebook import read_notebook
from codeloupe.reading.strikethrough import without_struck
from codeloupe.reading.text import cut_text, decode
from codeloupe.reading.textfiles import read_text
from codeloupe.reading.withdrawn import withdrawn_problems

READER_VERSION = 2
"""Raise this whenever the same bytes would be read differently: it expires cached readings."""


def read(path: str, data: bytes, options: ReadOptions, kind: FileType | None = None) -> Reading:
    """Read one file as `kind`, or else as the type that `path` names.

    Raises `UnreadableError`, with a reason for the user, when nothing can be read.
    """
    kind = kind or file_type(path)
    if kind.category is Category.DOCUMENT:
        return _read_document(kind.name, data, options)
    if kind.name == "notebook":
        return read_notebook(decode(data))
    text, struck = without_struck(decode(data)) if kind.name == "markdown" else (decode(data), [])
    return Reading((read_text(text, kind),), withdrawn_problems(struck))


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
        case "webpage":
            from codeloupe.reading.documents.web_page import read_web_page

            return read_web_page(data)
        case "mail":
            from codeloupe.reading.documents.mail import read_mail

            return read_mail(data)
        case _:
            from codeloupe.reading.documents.sheets import read_csv

            return read_csv(data, options)

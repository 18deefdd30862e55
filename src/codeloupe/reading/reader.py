"""Send each file to the reader for its type. Heavy readers are imported when first needed."""

from codeloupe.reading.chunking import cut_text
from codeloupe.reading.documents import FORMATS
from codeloupe.reading.filetypes import Category, FileType, type_of_content
from codeloupe.reading.model import Part, Reading, ReadOptions
from codeloupe.reading.notebook import read_notebook
from codeloupe.reading.strikethrough import without_struck
from codeloupe.reading.text import decode
from codeloupe.reading.textfiles import read_text
from codeloupe.reading.withdrawn import withdrawn_problems

READER_VERSION = 5
"""Raise this whenever the same bytes would be read differently: it expires cached readings."""


def read(path: str, data: bytes, options: ReadOptions, kind: FileType | None = None) -> Reading:
    """Read one file as `kind`, or else as the type that `path` names.

    Raises `UnreadableError`, with a reason for the user, when nothing can be read.
    """
    kind = kind or type_of_content(path, data)
    if kind.category is Category.DOCUMENT:
        return FORMATS[kind.name].read(data, options)
    if kind.name == "notebook":
        return read_notebook(decode(data))
    text, struck = without_struck(decode(data)) if kind.name == "markdown" else (decode(data), [])
    return Reading((read_text(text, kind),), withdrawn_problems(struck))


def read_plain(data: bytes) -> Reading:
    """Read a file with no parser, for when its parser crashed or stalled."""
    text = decode(data)
    return Reading((Part(text, tuple(cut_text(text))),))

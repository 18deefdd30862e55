"""Opening a PDF, or saying why it cannot be opened."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import RLock

import pymupdf

from codeloupe.errors import PDF_NEEDS_PASSWORD, PDF_WRONG_PASSWORD, UnreadableError

# PyMuPDF is not thread-safe, and page images are drawn in the threads of the UI.
_ONE_AT_A_TIME = RLock()

PDF_ERRORS = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)


@contextmanager
def open_pdf(data: bytes, passwords: Sequence[str] = ()) -> Iterator[pymupdf.Document]:
    """The document, unlocked with the first password that fits."""
    with _ONE_AT_A_TIME:
        # Its messages otherwise go to stdout, which belongs to the caller.
        pymupdf.set_messages(stream=sys.stderr)
        pymupdf.TOOLS.mupdf_display_errors(False)
        with _parse(data) as document:
            if not document.is_pdf:
                raise UnreadableError(_why_not_pdf(data))
            if document.is_encrypted and not any(map(document.authenticate, passwords)):
                raise UnreadableError(PDF_WRONG_PASSWORD if passwords else PDF_NEEDS_PASSWORD)
            try:
                yield document
            finally:
                pymupdf.TOOLS.reset_mupdf_warnings()


def unlocked(data: bytes, passwords: Sequence[str]) -> bytes:
    """The file in a form that opens with no password, so that none has to be stored."""
    with open_pdf(data, passwords) as document:
        with _parse(data) as untouched:
            if not untouched.needs_pass:
                return data
        return bytes(document.tobytes(encryption=pymupdf.mupdf.PDF_ENCRYPT_NONE, no_new_id=True))


def _parse(data: bytes) -> pymupdf.Document:
    try:
        return pymupdf.open(stream=data, filetype="pdf")
    except PDF_ERRORS as error:
        raise UnreadableError(_why_not_pdf(data)) from error


def _why_not_pdf(data: bytes) -> str:
    start = data[:1024].lower()
    if not data:
        return "The file is empty. Download or export it again."
    if b"%pdf" in start:
        return "This PDF is damaged or cut short. Download or export it again."
    if b"<html" in start or b"<!doctype html" in start:
        return (
            "This is a web page (HTML) saved under a .pdf name, often a sign-in or error page. "
            "Download the PDF again."
        )
    return "This is not a PDF, despite its name. Give it its real extension, or export it as PDF."

"""Telling the user which pages were not read, and what would help."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from codeloupe.reading.documents.pdf.ocr import tesseract_is_installed
from codeloupe.reading.documents.pdf.page import Flaw

_CAUSES = {
    Flaw.SCANNED: "the content is a scan or a picture",
    Flaw.OUTLINES: "the content is drawn as shapes, not stored as text",
    Flaw.GARBLED: "the font does not say which letters it shows",
    Flaw.DAMAGED: "the content is damaged",
}


class FlawedPage(NamedTuple):
    number: int
    flaw: Flaw
    partly_read: bool


def page_problems(pages: Sequence[FlawedPage], ocr: bool) -> Iterator[str]:
    """Advice that serves several kinds of page is given once, after the last of them."""
    kinds = list(dict.fromkeys((page.flaw, page.partly_read) for page in pages))
    last_with = {_next_step(kind[0], ocr): kind for kind in kinds}
    advice = {kind: f" {step}" for step, kind in last_with.items()}
    for flaw, partly_read in kinds:
        numbers = [p.number for p in pages if (p.flaw, p.partly_read) == (flaw, partly_read)]
        subject = f"pages {_ranges(numbers)} were" if numbers[1:] else f"page {numbers[0]} was"
        outcome = "read only in part" if partly_read else "not read"
        yield f"{subject} {outcome}: {_CAUSES[flaw]}.{advice.get((flaw, partly_read), '')}"


def _next_step(flaw: Flaw, ocr: bool) -> str:
    if flaw is Flaw.DAMAGED:
        return "Download or export the file again."
    if not ocr:
        return "Turn on OCR in Settings (CODELOUPE_OCR); it needs Tesseract."
    if not tesseract_is_installed():
        return "OCR is on, but Tesseract is not installed. Install it and add the file again."
    return "OCR found no more text there. If there is some, add a clearer, upright copy."


def _ranges(numbers: Sequence[int]) -> str:
    runs = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)

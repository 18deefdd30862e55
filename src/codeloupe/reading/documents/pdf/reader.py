"""A PDF as one part per page."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import pymupdf

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.common.limits import check_page_count
from codeloupe.reading.documents.common.normalization import one_line
from codeloupe.reading.documents.common.passages import Entry, part_of
from codeloupe.reading.documents.pdf.file import PDF_ERRORS, open_pdf
from codeloupe.reading.documents.pdf.geometry import Line
from codeloupe.reading.documents.pdf.headers_footers import remove_running_lines
from codeloupe.reading.documents.pdf.hyphens import LineJoiner
from codeloupe.reading.documents.pdf.layout import Layout
from codeloupe.reading.documents.pdf.ocr import read_by_ocr, tesseract_is_installed
from codeloupe.reading.documents.pdf.page import Page, load_page
from codeloupe.reading.documents.pdf.problems import FlawedPage, page_problems
from codeloupe.reading.documents.pdf.struck_words import struck_runs, unstruck_text
from codeloupe.reading.model import Reading, ReadOptions
from codeloupe.reading.withdrawn import Mark, Withdrawn, withdrawn_problems

BATCH_PAGES = 100
"""Pages held at once: enough to learn a document's habits, few enough to keep memory flat."""
_UTF16_PREFIX = re.compile(r"<FEFF((?:[0-9A-F]{4})*)>", re.IGNORECASE)


def read_pdf(data: bytes, options: ReadOptions) -> Reading:
    entries: dict[int, list[Entry]] = {}
    labels: dict[int, str] = {}
    running: dict[str, tuple[int, Line]] = {}
    withdrawn: list[Withdrawn] = []
    flawed: list[FlawedPage] = []
    with open_pdf(data, options.passwords) as document:
        check_page_count(document.page_count, "pages", options)
        layout = Layout()
        for pages in _batches(document, options.ocr and tesseract_is_installed()):
            for page, blocks in layout.read(pages):
                if page.flaw:
                    flawed.append(FlawedPage(page.number, page.flaw, partly_read=bool(blocks)))
                if blocks or not page.flaw:
                    entries[page.number] = [block.entry for block in blocks]
                    _join_split_word(
                        entries.get(page.number - 1, []), entries[page.number], layout.joiner
                    )
                    labels[page.number] = _label(document, page)
                    running |= {key: (page.number, line) for key, line in page.running.items()}
                withdrawn += _struck(page.number, page.lines)
                withdrawn += (
                    Withdrawn(text, Mark.HIDDEN, f"page {page.number}") for text in page.hidden
                )
        problems = (*_file_problems(document, data), *page_problems(flawed, options.ocr))
    # A running line is kept once. At the end of its last page, it seldom interrupts a sentence.
    for number, line in running.values():
        withdrawn += _struck(number, [line])
        if text := unstruck_text(line):
            entries[number].append(Entry(text))
    problems += withdrawn_problems(withdrawn)
    parts = [part_of(lines, number, labels[number]) for number, lines in entries.items() if lines]
    if not parts:
        reasons = [problem[0].upper() + problem[1:] for problem in problems]
        advice = reasons or ["Its pages are blank. Check that it is the right file."]
        raise UnreadableError(" ".join(["This PDF has no readable text.", *advice]))
    return Reading(tuple(parts), problems)


def _join_split_word(before: list[Entry], after: list[Entry], joiner: LineJoiner) -> None:
    if before and after:
        ending, opening = joiner.across_pages(before[-1].text, after[0].text)
        before[-1] = before[-1]._replace(text=ending)
        after[:1] = [after[0]._replace(text=opening)] if opening else []


def _struck(number: int, lines: Sequence[Line]) -> Iterator[Withdrawn]:
    for text in struck_runs([word for line in lines for word in line.words]):
        yield Withdrawn(text, Mark.STRUCK, f"page {number}")


def _batches(document: pymupdf.Document, ocr: bool) -> Iterator[list[Page]]:
    total = document.page_count
    count = max(math.ceil(total / BATCH_PAGES), 1)
    for first, last in pairwise(total * n // count + 1 for n in range(count + 1)):
        pages = [load_page(document, number) for number in range(first, last)]
        if ocr:
            pages = [read_by_ocr(document, page) if page.flaw else page for page in pages]
        remove_running_lines(pages)
        yield pages


def _label(document: pymupdf.Document, page: Page) -> str:
    """The printed page number, where it differs from the position in the file."""
    stored = ""
    with suppress(*PDF_ERRORS, IndexError):  # Label tables are often incomplete.
        stored = document[page.number - 1].get_label()
    stored = _UTF16_PREFIX.sub(lambda m: bytes.fromhex(m[1]).decode("utf-16-be", "ignore"), stored)
    labels = (one_line(stored), page.printed_number)
    return next((label for label in labels if label and label.lstrip("0") != str(page.number)), "")


def _file_problems(document: pymupdf.Document, data: bytes) -> Iterator[str]:
    if document.is_repaired:
        state = "damaged" if b"%%EOF" in data[-2048:] else "cut short"
        yield (
            f"the file is {state} and was repaired for reading, so text may be missing. "
            "Download or export it again."
        )
    with suppress(*PDF_ERRORS):  # A damaged file may have lost its catalogue.
        if names := document.embfile_names():
            yield (
                f"attached files were not read: {', '.join(names)}. "
                "Save them from a PDF viewer and add them."
            )
        if document.xref_get_key(document.pdf_catalog(), "NeedsRendering")[1] == "true":
            yield (
                "the content of this dynamic (XFA) form was not read. "
                "Print it to PDF from Adobe Reader and add that copy."
            )

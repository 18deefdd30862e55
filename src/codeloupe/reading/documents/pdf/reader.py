"""A PDF as one part per page."""

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.pdf.opening import opened
from codeloupe.reading.model import Part, Passage, Reading, ReadOptions


def read_pdf(data: bytes, options: ReadOptions) -> Reading:
    parts = []
    with opened(data, options.passwords) as document:
        for number in range(document.page_count):
            blocks = document[number].get_text("blocks")
            lines = [line for block in blocks if (line := " ".join(block[4].split()))]
            passages, start = [], 0
            for row, line in enumerate(lines, 1):
                passages.append(Passage(start, start + len(line), row, row))
                start += len(line) + 1
            if lines:
                parts.append(Part("\n".join(lines) + "\n", tuple(passages), page=number + 1))
    if not parts:
        raise UnreadableError("This PDF has no text. Turn on OCR in Settings (CODELOUPE_OCR).")
    return Reading(tuple(parts))

"""PDF files: paragraphs, headings and tables in reading order, cited by page."""

from codeloupe.reading.documents.pdf.file import unlocked
from codeloupe.reading.documents.pdf.reader import read_pdf

__all__ = ["read_pdf", "unlocked"]

"""PDF text, read as a person reads it."""

from codeloupe.reading.documents.pdf.opening import unlocked
from codeloupe.reading.documents.pdf.reader import read_pdf

__all__ = ["read_pdf", "unlocked"]

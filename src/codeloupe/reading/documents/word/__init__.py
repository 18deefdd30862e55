"""Word documents, read in order and cited by heading."""

from codeloupe.reading.documents.word.reader import read_word

__all__ = ["read_word"]

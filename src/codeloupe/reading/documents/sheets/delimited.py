"""Moved to `documents.csv_file`."""

from codeloupe.reading.documents.csv_file import split_records

__all__ = ["split_records"]

"""One file's work for a worker process."""

from typing import NamedTuple

from codeloupe.reading.filetypes import Category, file_type


class Task(NamedTuple):
    key: str
    path: str
    data: bytes

    @property
    def is_document(self) -> bool:
        return file_type(self.path).category is Category.DOCUMENT

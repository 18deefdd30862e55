"""One file's work for a worker process."""

from typing import NamedTuple

from codeloupe.reading.filetypes import Category, FileType, type_in_key


class Task(NamedTuple):
    key: str
    path: str
    data: bytes

    @property
    def type(self) -> FileType:
        return type_in_key(self.path, self.key)

    @property
    def is_document(self) -> bool:
        return self.type.category is Category.DOCUMENT

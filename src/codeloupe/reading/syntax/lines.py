"""The lines of a source file. A row is a line's index, counted from 0 as in tree-sitter."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate


class Lines:
    """Translates the parser's byte offsets into rows and character offsets."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.source = text.encode()
        self.rows = text.split("\n")
        self.starts = _starts(self.rows)
        """Where each row begins in `text`, and where one more would begin."""
        self._is_ascii = len(self.source) == len(text)
        self._byte_starts = self.starts if self._is_ascii else _starts(self.source.split(b"\n"))

    def row_at(self, byte: int) -> int:
        return bisect_right(self._byte_starts, byte) - 1

    def last_row(self, start_byte: int, end_byte: int) -> int:
        """The row of a range's last visible character; some nodes take in the space after them."""
        while end_byte - 1 > start_byte and self.source[end_byte - 1] in b" \t\n":
            end_byte -= 1
        return self.row_at(max(start_byte, end_byte - 1))

    def length(self, first_row: int, last_row: int) -> int:
        return self.starts[last_row + 1] - self.starts[first_row] - 1

    def offsets(self, ascending_bytes: list[int]) -> list[int]:
        if self._is_ascii:
            return ascending_bytes
        gaps = zip([0, *ascending_bytes], ascending_bytes, strict=False)
        return list(accumulate(len(self.source[a:b].decode(errors="ignore")) for a, b in gaps))


def _starts(rows: Iterable[str] | Iterable[bytes]) -> list[int]:
    return list(accumulate([len(row) + 1 for row in rows], initial=0))

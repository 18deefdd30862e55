"""Bytes to text, in the encodings in which people save files."""

import codecs

import chardet

from codeloupe.errors import UnreadableError

_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1251", "cp932", "gb18030", "cp949"),
]
# Bell, backspace, end-of-file mark and escape: in a short script they pass for binary data.
_TERMINAL_CONTROLS_AS_SPACES = bytes.maketrans(b"\a\b\x1a\x1b", b"    ")


def decode(data: bytes) -> str:
    """The text in `data`, with no byte order mark and with line feeds as its only line ends."""
    return with_line_feeds(data.decode(encoding_of(data), errors="replace").removeprefix("\ufeff"))


def encoding_of(data: bytes) -> str:
    sample = _without_false_alarms(data)
    encoding = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        prefer_superset=True,
        include_encodings=_ENCODINGS,
    )["encoding"]
    if encoding is None:
        raise UnreadableError("binary content, not text")
    return codecs.lookup(encoding).name


def _without_false_alarms(data: bytes) -> bytes:
    """Hide from the detector what makes some text pass for binary data."""
    if b"\0" in data:
        return data
    # It takes a first word such as "BM25" or "ID3" for the signature of a file format.
    margin = b" " if data[:2].isalnum() else b""
    return margin + data.translate(_TERMINAL_CONTROLS_AS_SPACES)


def with_line_feeds(text: str) -> str:
    """Turn CRLF and CR into LF. As in an editor, form feeds and the like do not end a line."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

"""A file as lines that remember their endings, so that untouched lines keep their bytes."""

import codecs
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from codeloupe.errors import UnreadableError
from codeloupe.planning.editing.blocks import RefusedError
from codeloupe.reading.text import encoding_of

_BOM = "\ufeff"
_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n)|([^\r\n]+)")
# As Python, Ruby, editors, XML, HTML and CSS declare it.
_DECLARED = re.compile(
    rb"\A(?:.*\n)?[ \t]*(?:#|//|/\*|--|;).*?coding[:=][ \t]*([\w.-]+)"
    rb"|\A<\?xml[^>]*encoding=[\"']([\w.-]+)"
    rb"|<meta[^>]*charset=[\"']?([\w.-]+)|\A@charset \"([\w.-]+)"
)
_DECLARED_WITHIN = 1024


class Line(NamedTuple):
    text: str
    ending: str = ""
    """Empty for a new line, and for a last line that has none."""


@dataclass(frozen=True)
class TextFile:
    path: str
    lines: tuple[Line, ...] = ()
    encoding: str = "utf-8"
    bom: str = ""
    newline: str = "\n"
    ends_open: bool = False

    @classmethod
    def of(cls, path: str, data: bytes) -> Self:
        encoding = _encoding(path, data)
        text = data.decode(encoding)
        body = text.removeprefix(_BOM)
        lines = tuple(Line(ended or last, end) for ended, end, last in _LINE.findall(body))
        endings = Counter(line.ending for line in lines if line.ending)
        newline = max(endings, key=endings.__getitem__, default="\n")
        ends_open = bool(lines) and not lines[-1].ending
        return cls(path, lines, encoding, _BOM * (body != text), newline, ends_open)

    @property
    def text(self) -> str:
        return "".join(f"{line.text}\n" for line in self.lines)

    def with_lines(self, lines: Sequence[Line]) -> Self:
        return replace(self, lines=tuple(lines))

    def encoded(self) -> bytes:
        pieces = [
            piece for line in self.lines for piece in (line.text, line.ending or self.newline)
        ]
        for at in range(1, len(pieces) - 2, 2):
            if pieces[at : at + 3] == ["\r", "", "\n"]:  # together they would end only one line
                pieces[at + 2] = "\r"
        try:
            return (self.bom + "".join(pieces[:-1] if self.ends_open else pieces)).encode(
                self.encoding
            )
        except UnicodeEncodeError as error:
            raise RefusedError(
                f"{self.path} is in {self.encoding}, which has no {error.object[error.start]!a}. "
                "Use an escape sequence or another character."
            ) from None


def _encoding(path: str, data: bytes) -> str:
    """The declared encoding, or else the one that is indexed. It must give the same bytes back."""
    with suppress(UnicodeError):
        if "\0" not in data.decode() and not data.isascii():
            return "utf-8"
    if declared := _declared(path, data):
        return declared
    if data.isascii() and b"\0" not in data:
        return "utf-8"
    with suppress(UnreadableError, UnicodeError):
        if (encoding := encoding_of(data)) == "utf-16":  # Python would write its own byte order
            encoding += "-be" if data.startswith(codecs.BOM_UTF16_BE) else "-le"
        if data.decode(encoding).encode(encoding) == data:
            return encoding
    raise RefusedError(f"{path} is not text in one encoding, so editing it could damage it.")


def _declared(path: str, data: bytes) -> str:
    found = _DECLARED.search(data[:_DECLARED_WITHIN])
    if found and (not found[3] or path.lower().endswith((".htm", ".html"))):
        name = b"".join(found.groups(b""))
        with suppress(LookupError, UnicodeError):
            text = data.decode(name.decode())
            if name.decode() in text and text.encode(name.decode()) == data:
                return codecs.lookup(name.decode()).name
    return ""

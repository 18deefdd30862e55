"""An e-mail, or a web page saved in the same format, as one part."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import MIMEPart

from codeloupe.errors import UnreadableError
from codeloupe.reading.documents.common.normalization import one_line
from codeloupe.reading.documents.common.passages import part_of
from codeloupe.reading.documents.web_page import Paragraph, WebPage, entries_of
from codeloupe.reading.model import Reading, ReadOptions
from codeloupe.reading.text import decode, with_line_feeds
from codeloupe.text.wording import valid_text

_HEADERS = ("From", "To", "Cc", "Date")
_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
_ITEM = re.compile(r"[-*+•] |\(?(?:\d+(?:\.\d+)*|[a-zA-Z])[.)] |[A-Z]+-?\d+\b")
_WRAPPED_AT = 64
"""Mail programs wrap at 66 to 78 characters."""


def read_mail(data: bytes, options: ReadOptions) -> Reading:
    content = _Content()
    content.add_message(email.message_from_bytes(data, policy=email.policy.default))
    if not content.paragraphs:
        raise UnreadableError(" ".join(["This message has no text.", *content.problems]))
    return Reading((part_of(entries_of(content.paragraphs)),), content.problems)


class _Content:
    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self._problems: list[str] = []
        self._attached: list[str] = []

    @property
    def problems(self) -> tuple[str, ...]:
        names = valid_text(", ".join(self._attached))
        unread = f"attached files were not read: {names}. Save them and add them."
        return (*self._problems, *([unread] if names else []))

    def add_message(self, message: MIMEPart) -> None:
        if subject := _header(message, "Subject"):
            self.paragraphs.append(Paragraph(subject, heading_level=0))
        headers = ((name, _header(message, name)) for name in _HEADERS)
        self.paragraphs += (Paragraph(f"{name}: {value}") for name, value in headers if value)
        self._add(message)

    def _add(self, part: MIMEPart) -> None:
        kind, inner = part.get_content_type(), list(part.iter_parts())
        if kind == "message/rfc822":
            self.add_message(part.get_content())
        elif kind == "multipart/alternative" and inner:
            # The richest form comes last, and only HTML shows what is struck.
            readable = [one for one in inner if one.get_body(("html", "plain"))]
            self._add((readable or inner)[-1])
        elif kind == "multipart/related" and (body := part.get_body(("html", "plain"))):
            self._add(body)  # the rest are its pictures and styles
        elif inner:
            for one in inner:
                self._add(one)
        elif part.is_attachment() or kind not in ("text/plain", "text/html"):
            self._attached.append(one_line(part.get_filename() or kind))
        elif kind == "text/html":
            page = WebPage(_text(part))
            self.paragraphs += page.paragraphs
            self._problems += page.problems
        else:
            self.paragraphs += map(Paragraph, _unwrapped(_text(part), part))


def _header(message: MIMEPart, name: str) -> str:
    return one_line(valid_text(str(message.get(name, ""))))


def _text(part: MIMEPart) -> str:
    payload = part.get_payload(decode=True)
    assert isinstance(payload, bytes)
    try:
        return with_line_feeds(payload.decode(part.get_content_charset() or "ascii"))
    except (LookupError, UnicodeError):  # the label is missing or wrong
        return decode(payload)


def _unwrapped(text: str, part: MIMEPart) -> Iterator[str]:
    """The paragraphs of plain text, whose lines the sender's program may have wrapped."""
    is_flowed = str(part.get_param("format")).lower() == "flowed"
    deletes_space = is_flowed and str(part.get_param("delsp")).lower() == "yes"
    paragraph = above = ""
    for line in _QUOTE_MARKS.sub("", text).split("\n"):
        if is_flowed and above.endswith(" ") and above != "-- ":
            paragraph = (paragraph[:-1] if deletes_space else paragraph) + line
        elif not is_flowed and _continues(above.strip(), line.strip()):
            paragraph += f" {line}"
        else:
            yield from filter(None, [one_line(paragraph)])
            paragraph = line
        above = line
    yield from filter(None, [one_line(paragraph)])


def _continues(above: str, line: str) -> bool:
    if not above or not line or _ITEM.match(line):
        return False
    was_full = len(above) + 1 + len(line.split()[0]) > _WRAPPED_AT
    return was_full or (line[0].islower() and above[-1] not in ".:;!?")

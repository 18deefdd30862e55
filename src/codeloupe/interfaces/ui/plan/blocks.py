"""Splits a planning document into headings, paragraphs, items and code, to show as plain text."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_BLOCK = re.compile(
    r"^(?P<fence>`{3,}|~{3,}).*\n(?P<code>(?s:.*?))\n?(?:^(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|^(?P<table>(?:\|.*\n?)+)|^#{1,6} +(?P<heading>.+)"
    r"|^(?P<bullet> *[-*+] +)?(?P<text>.*\S.*(?:\n(?! *(?:[-*+#]+|\d+[.)]) |```|~~~|\|).*\S.*)*)",
    re.MULTILINE,
)
_ESCAPED = re.compile(r"(`+).+?\1|\\([\[(:<\\_])")


class Block(NamedTuple):
    kind: Literal["code", "heading", "item", "paragraph"]
    text: str


def blocks(document: str) -> Iterator[Block]:
    """A table counts as code, which keeps its columns."""
    for block in _BLOCK.finditer(document.replace("\r\n", "\n")):
        if block["fence"] or block["table"]:
            yield Block("code", block["code"] or block["table"] or "")
        elif block["heading"]:
            yield Block("heading", block["heading"])
        else:
            text = _ESCAPED.sub(lambda found: found[2] or found[0], block["text"])
            yield Block("item" if block["bullet"] else "paragraph", text)

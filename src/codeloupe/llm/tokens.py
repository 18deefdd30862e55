"""Counting tokens without the provider's tokeniser, erring on the high side."""

import json
import re
from collections.abc import Iterable

from codeloupe.llm.chat import Message

_PER_MESSAGE = 8
_PER_TOOL = 24  # its schema
# Five letters, a run of indentation, or any other single character but a lone space.
_ASCII_TOKEN = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}| {2,16}|[!-~\n\t]")
# Tokenisers first split text into words and runs of punctuation, and never join two of them.
_PIECE = re.compile(r"[^\w\n]?(?:\w|[^\x00-\x7f])+|[^\w\s]+")


def count_tokens(text: str) -> int:
    other_bytes = len(text.encode(errors="replace")) - len(text.encode("ascii", errors="ignore"))
    return len(_ASCII_TOKEN.findall(text)) + (2 * other_bytes + 2) // 3


def fewest_tokens(text: str) -> int:
    """The opposite estimate: a count that no usual tokeniser goes below."""
    return len(_PIECE.findall(text))


def count_messages(messages: Iterable[Message]) -> int:
    return sum(map(_count_message, messages))


def _count_message(message: Message) -> int:
    texts = [
        message.text,
        *(f"{tool.name} {tool.takes} {tool.gives}" for tool in message.tools),
        *(call.name + json.dumps(call.arguments, ensure_ascii=False) for call in message.calls),
    ]
    return sum(count_tokens(text) + _PER_MESSAGE for text in texts) + _PER_TOOL * len(message.tools)


def if_within(messages: list[Message], limit: int) -> list[Message] | None:
    """The messages if they fit in so many tokens, or else None."""
    return messages if count_messages(messages) <= limit else None

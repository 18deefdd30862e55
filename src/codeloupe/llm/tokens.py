"""Counting tokens without the provider's tokeniser, erring on the high side."""

import re
from collections.abc import Iterable

from codeloupe.llm.chat import Message

_PER_MESSAGE = 8
# Five letters, a run of indentation, or any other single character but a lone space.
_ASCII_TOKEN = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}| {2,16}|[!-~\n\t]")


def count_tokens(text: str) -> int:
    other_bytes = len(text.encode(errors="replace")) - len(text.encode("ascii", errors="ignore"))
    return len(_ASCII_TOKEN.findall(text)) + (2 * other_bytes + 2) // 3


def count_messages(messages: Iterable[Message]) -> int:
    return sum(count_tokens(message.text) + _PER_MESSAGE for message in messages)


def if_within(messages: list[Message], limit: int) -> list[Message] | None:
    return messages if count_messages(messages) <= limit else None

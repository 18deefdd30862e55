"""What is learned about one model on one server, so that later requests do not fail again."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import accumulate

from codeloupe.llm.chat import Message, Reply
from codeloupe.llm.request import Option
from codeloupe.llm.tokens import count_messages, count_tokens, fewest_tokens

_PROMPTS_CACHED = 16
# No context is this small, so a lower count is a placeholder or a cache hit.
_LEAST_CONTEXT = 128
_LEAST_SHARE_READ = 0.85


class ToolForm(Enum):
    """How tools are offered to the model."""

    NATIVE = auto()
    TEXT = auto()
    BOTH = auto()
    """For a server that has made no native call yet, since some ignore declared tools."""

    @property
    def is_declared(self) -> bool:
        return self is not ToolForm.TEXT

    @property
    def is_described(self) -> bool:
        return self is not ToolForm.NATIVE


@dataclass
class ServerProfile:
    tool_form: ToolForm = ToolForm.BOTH
    may_cut_prompts: bool = True
    refused: frozenset[Option] = frozenset()
    skips_reasoning: bool = False
    prompt_tokens: int | None = None
    answer_tokens: int | None = None
    tokens_a_minute: int = 0
    """The account's limit, or 0 if it is not known."""
    _prefixes: deque[set[int]] = field(default_factory=lambda: deque(maxlen=_PROMPTS_CACHED))

    def cut_prompt(self, messages: Sequence[Message], reply: Reply) -> bool:
        """Whether the reply counts too few tokens for the server to have read the whole prompt.

        Some servers do not count what their cache holds, which can only be the start of an
        earlier prompt. Those prompts are kept as hashes.
        """
        if not self.may_cut_prompts:
            return False
        lines = [line for message in messages for line in message.text.split("\n")]
        prefixes = list(accumulate(map(hash, lines), lambda start, line: hash((start, line))))
        read, most = reply.usage.input_tokens + reply.cached_tokens, count_messages(messages)

        def least(cached: int) -> float:
            return _LEAST_SHARE_READ * fewest_tokens("\n".join(lines[cached:]))

        def explains(cached: int) -> bool:
            return least(cached) <= read <= most - count_tokens("\n".join(lines[:cached]))

        shared = {len(seen.intersection(prefixes)) for seen in list(self._prefixes)}
        if _LEAST_CONTEXT <= read < least(0) and not any(map(explains, shared)):
            return True
        self._prefixes.append(set(prefixes))
        return False

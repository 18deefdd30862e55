"""One request, as a provider's `send` receives it."""

from dataclasses import dataclass
from enum import Enum, auto

from codeloupe.llm.chat import Message, ToolSpec


class Option(Enum):
    """What some servers refuse."""

    TEMPERATURE = auto()
    REASONING_EFFORT = auto()
    MAX_TOKENS = auto()
    """The older name of `max_completion_tokens`."""


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    max_tokens: int
    refused: frozenset[Option] = frozenset()
    skips_reasoning: bool = False
    """Whether to ask for no reasoning at all."""

    @property
    def tools(self) -> list[ToolSpec]:
        return [tool for message in self.messages for tool in message.tools]

    def allows(self, option: Option) -> bool:
        return option not in self.refused

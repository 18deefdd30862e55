"""What the rest of Codeloupe knows about a language model."""

from dataclasses import dataclass
from typing import Any, Literal

from codeloupe.errors import CodeloupeError


@dataclass(frozen=True)
class ToolSpec:
    """A tool takes one text, so that a model with no tool calling and poor JSON can use it too."""

    name: str
    takes: str
    gives: str

    @property
    def declaration(self) -> dict[str, Any]:
        argument = {"input": {"type": "string", "description": self.takes}}
        return {
            "name": self.name,
            "description": self.gives,
            "parameters": {"type": "object", "properties": argument, "required": ["input"]},
        }


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, Any]
    id: str = ""
    signature: Any = None
    """Gemini's thought signature, which must be sent back unchanged."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    tools: tuple[ToolSpec, ...] = ()
    """What the request declares. The system message holds them, so they count in the budget."""
    calls: tuple[ToolCall, ...] = ()
    result_of: ToolCall | None = None


@dataclass(frozen=True)
class Usage:
    """Tokens as the provider counts them. Output includes hidden reasoning."""

    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def total(self) -> int:
        return self.input_tokens + self.output_tokens

    def __sub__(self, other: "Usage") -> "Usage":
        return self + Usage(-other.input_tokens, -other.output_tokens)

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens
        )


@dataclass(frozen=True)
class Reply:
    text: str
    usage: Usage = Usage()
    truncated: bool = False
    calls: tuple[ToolCall, ...] = ()
    call_failed: bool = False
    """The request with tools came to nothing. `text` is the attempted call, if that is known."""
    cached_tokens: int = 0
    has_reasoning: bool = False
    """Whether the server sent thoughts beside the text."""
    tokens_a_minute: int = 0
    """The account's limit, if the provider says."""


class ModelError(CodeloupeError):
    """The model gave no usable reply. The message holds no key."""


class RequestError(ModelError):
    """This request failed, but a different one may succeed."""


class BlockedError(RequestError):
    """A safety filter stopped this prompt or its reply."""


class PromptTooLargeError(RequestError):
    """Only a smaller prompt can succeed.

    `limit` is the number of tokens that the provider says it allows, if it says. Most count the
    prompt and the requested answer together.
    """

    def __init__(self, message: str, limit: int | None = None) -> None:
        super().__init__(message)
        self.limit = limit

"""What the rest of Codeloupe knows about a language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from codeloupe.errors import CodeloupeError


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str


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


class ChatModel(Protocol):
    @property
    def name(self) -> str:
        """The model and where it runs, such as `openai/gpt-oss-120b on Groq`."""

    def complete(self, messages: Sequence[Message], max_tokens: int) -> Reply:
        """Return a reply that has some text, or raise ModelError."""


class ModelError(CodeloupeError):
    """The model gave no usable reply. The message holds no key and none of the server's words."""


class BlockedError(ModelError):
    """A safety filter stopped this prompt or its reply. Another prompt may pass."""


class PromptTooLargeError(ModelError):
    """Only a smaller prompt can succeed.

    `limit` is the number of tokens that the provider says it allows, if it says. Most count the
    prompt and the requested answer together.
    """

    def __init__(self, message: str, limit: int | None = None) -> None:
        super().__init__(message)
        self.limit = limit

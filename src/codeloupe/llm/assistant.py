"""A model at work on one task: its prompts, its budget, and replies of a given shape."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import json_repair
from pydantic import BaseModel, ValidationError

from codeloupe.llm.chat import ChatModel, Message, ModelError, PromptTooLargeError, Reply, Usage
from codeloupe.llm.masking import masked
from codeloupe.llm.prompts import Prompts
from codeloupe.llm.tokens import count_messages
from codeloupe.llm.untrusted import without_turn_marks

Build = Callable[[int], Sequence[Message] | None]
"""Make a prompt of at most so many tokens, or None if that is too few."""

_Shape = TypeVar("_Shape", bound=BaseModel)
_SHRINKINGS = 2
_ERRORS_LISTED = 8
_RECALLED_CHARACTERS = 1500


class BadReplyError(ModelError):
    """The model twice gave a reply of the wrong shape."""


class Assistant:
    """Every prompt goes through `complete`, which masks secrets and counts tokens."""

    def __init__(
        self,
        model: ChatModel,
        prompts: Prompts,
        prompt_tokens: int,
        answer_tokens: int,
        on_usage: Callable[[Usage], None],
    ) -> None:
        self.name = model.name
        self.prompts = prompts
        self.prompt_tokens = prompt_tokens
        """The budget, which is lowered for good when the provider refuses a prompt as too large."""
        self.answer_tokens = answer_tokens
        self.usage = Usage()
        """What this object's requests have cost so far."""
        self._model = model
        self._on_usage = on_usage

    def complete(self, build: Build) -> Reply:
        """Send a prompt, and build it again smaller if the provider finds it too large."""
        for shrinkings in range(_SHRINKINGS + 1):
            if (messages := build(self.prompt_tokens)) is None:
                break
            try:
                return self._send(messages)
            except PromptTooLargeError as error:
                if shrinkings == _SHRINKINGS:
                    raise
                self._shrink(count_messages(messages), error.limit)
        raise ModelError(
            f"The prompt does not fit in {self.prompt_tokens:,} tokens. "
            "Raise CODELOUPE_PROMPT_TOKENS, or use a model with more context."
        )

    def structured(self, build: Build, shape: type[_Shape], context: object = None) -> _Shape:
        """Ask for JSON, mend its syntax and validate it. A bad reply gets one retry."""
        reply = self.complete(build).text
        try:
            return shape.model_validate(loose_json(reply), context=context)
        except ValidationError as error:
            told = self.prompts.render("json_repair", errors=_described(error))
        correction = [Message("assistant", reply[:_RECALLED_CHARACTERS]), Message("user", told)]

        def corrected(limit: int) -> Sequence[Message] | None:
            messages = build(limit - count_messages(correction))
            return None if messages is None else [*messages, *correction]

        try:
            return shape.model_validate(loose_json(self.complete(corrected).text), context=context)
        except ValidationError as error:
            problem = _described(error)[0][:200]
            raise BadReplyError(f"{self.name} twice gave an unusable reply ({problem}).") from None

    def _send(self, messages: Sequence[Message]) -> Reply:
        safe = [
            replace(message, text=masked(without_turn_marks(message.text))) for message in messages
        ]
        reply = self._model.complete(safe, self.answer_tokens)
        # A server that reports no usage must not escape the caps on tokens.
        usage = reply.usage if reply.usage.total else _estimated(safe, reply)
        self.usage += usage
        self._on_usage(usage)
        return replace(reply, usage=usage)

    def _shrink(self, refused: int, allowed: int | None) -> None:
        self.prompt_tokens = refused * 2 // 3
        if allowed:  # most providers count the prompt and the requested answer together
            self.answer_tokens = min(self.answer_tokens, allowed // 4)
            self.prompt_tokens = min(self.prompt_tokens, allowed - self.answer_tokens)


def loose_json(text: str) -> object:
    """The first JSON value in a reply, whatever its fences, quotes or missing brackets."""
    is_list = text.lstrip("`json \n").startswith("[") or "{" not in text
    _, opening, rest = text.partition("[" if is_list else "{")
    try:
        value = json_repair.loads(opening + rest)
    except (RecursionError, ValueError):
        return None
    # Several objects in a row are mended into a list.
    return value[0] if not is_list and isinstance(value, list) and value else value


def _described(error: ValidationError) -> list[str]:
    problems = error.errors()[:_ERRORS_LISTED]
    return [f"{'.'.join(map(str, p['loc'])) or 'the reply'}: {p['msg']}" for p in problems]


def _estimated(messages: Sequence[Message], reply: Reply) -> Usage:
    return Usage(count_messages(messages), count_messages([Message("assistant", reply.text)]))

"""A language model set up for one task: prompts, token budget and structured replies."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from codeloupe.llm.chat import Message, PromptTooLargeError, Reply, RequestError, ToolCall, Usage
from codeloupe.llm.failures import (
    EmptyReplyError,
    RejectedError,
    ServerError,
    ToolCallError,
    ToolsRefusedError,
)
from codeloupe.llm.json_replies import is_unclosed, loose_json
from codeloupe.llm.profile import ToolForm
from codeloupe.llm.prompts import Prompts
from codeloupe.llm.reply_text import normalised
from codeloupe.llm.retries import RetryingModel
from codeloupe.llm.tokens import count_messages
from codeloupe.llm.untrusted import without_turn_marks
from codeloupe.text.masking import masked
from codeloupe.text.wording import valid_text

Build = Callable[[int], Sequence[Message] | None]
"""Make a prompt of at most so many tokens, or None if that is too few."""

_Shape = TypeVar("_Shape", bound=BaseModel)
_SHRINKINGS = 2
_STRAY_CALLS = 2
_ERRORS_LISTED = 8
_RECALLED_CHARACTERS = 1500


class BadReplyError(RequestError):
    """The model twice gave a reply that was cut off or of the wrong shape."""


class PromptCutError(PromptTooLargeError):
    """The server answered from a part of the prompt. `limit` is how many tokens it read."""


class Assistant:
    """Every prompt goes through `_send`, which masks secrets and counts tokens."""

    def __init__(
        self,
        model: RetryingModel,
        prompts: Prompts,
        prompt_tokens: int,
        answer_tokens: int,
        on_usage: Callable[[Usage], None],
    ) -> None:
        self._profile = profile = model.profile
        self.name = model.name
        self.prompts = prompts
        self.prompt_tokens = min(prompt_tokens, profile.prompt_tokens or prompt_tokens)
        """The budget, which is lowered when the server cannot take a prompt."""
        self.answer_tokens = min(answer_tokens, profile.answer_tokens or answer_tokens)
        self.tool_form = profile.tool_form
        """A prompt with tools must read this each time that it is built."""
        self.usage = Usage()
        """What this object's requests have cost so far."""
        self.notices: list[str] = []
        """What the user should change about the server."""
        self._model = model
        self._on_usage = on_usage
        self._last_prompt = ""

    def complete(self, build: Build) -> Reply:
        """Ask for prose. If the prompt declares tools, the reply may be calls, or a failed one."""
        reply = self.verbatim(build)
        return replace(reply, text=normalised(reply.text, self._last_prompt))

    def verbatim(self, build: Build) -> Reply:
        """Ask for code, in which no character may be changed."""
        before = self.usage
        for strays in range(_STRAY_CALLS + 1):
            reply = self._fitting(self._with_reminder(build) if strays else build)
            if reply:
                return replace(reply, usage=self.usage - before)
        raise RequestError(
            f"{self.name} kept calling tools that it was not offered. "
            "Ask again, or choose another model."
        )

    def structured(self, build: Build, shape: type[_Shape], context: object = None) -> _Shape:
        """Ask for JSON, mend its syntax and validate it. A bad or cut-off reply gets one retry."""
        reply = self.verbatim(build)
        try:
            if not _is_cut_off(reply):
                return shape.model_validate(self._json(reply), context=context)
            told = self.prompts.render("json_cut_off", characters=len(reply.text))
        except ValidationError as error:
            told = self.prompts.render("json_repair", errors=_described(error))
        correction = [
            Message("assistant", reply.text[:_RECALLED_CHARACTERS]),
            Message("user", told),
        ]

        def corrected(limit: int) -> Sequence[Message] | None:
            messages = build(limit - count_messages(correction))
            return None if messages is None else [*messages, *correction]

        if _is_cut_off(reply := self.verbatim(corrected)):
            raise BadReplyError(
                f"The reply of {self.name} was cut off before its end. "
                "Raise CODELOUPE_ANSWER_TOKENS, or the server's limit."
            )
        try:
            return shape.model_validate(self._json(reply), context=context)
        except ValidationError as error:
            problem = _described(error)[0][:200]
            raise BadReplyError(f"{self.name} twice gave an unusable reply ({problem}).") from None

    def _json(self, reply: Reply) -> object:
        return _map_strings(loose_json(reply.text), lambda s: normalised(s, self._last_prompt))

    def _with_reminder(self, build: Build) -> Build:
        reminder = self.prompts.render("no_tools")

        def reminded(limit: int) -> Sequence[Message] | None:
            if (messages := build(limit - count_messages([Message("user", reminder)]))) is None:
                return None
            *earlier, last = messages
            return [*earlier, replace(last, text=f"{last.text}\n\n{reminder}")]

        return reminded

    def _fitting(self, build: Build) -> Reply | None:
        """Send a prompt, and build it again if the server cannot take its size or its tools."""
        refusals: list[PromptTooLargeError] = []
        while (messages := build(self.prompt_tokens)) is not None:
            try:
                reply = self._send_with_tools(messages)
            except ToolsRefusedError:
                self.tool_form = ToolForm.TEXT
            except PromptTooLargeError as error:
                if len(refusals) == _SHRINKINGS:
                    raise
                self._shrink(count_messages(messages), error, is_first=not refusals)
                refusals.append(error)
            else:
                self._remember(refusals)
                return reply
        if refusals:
            raise refusals[-1]
        is_servers_limit = self.prompt_tokens == self._profile.prompt_tokens
        advice = (
            "Give the server more context" if is_servers_limit else "Raise CODELOUPE_PROMPT_TOKENS"
        )
        raise RequestError(
            f"The prompt does not fit in {self.prompt_tokens:,} tokens. "
            f"{advice}, or use a model with more."
        )

    def _send_with_tools(self, messages: Sequence[Message]) -> Reply | None:
        """None if the model called a tool although none was declared."""
        if not any(message.tools for message in messages):
            try:
                reply = self._send(messages)
            except ToolCallError:
                return None
            return None if reply.calls else reply
        try:
            reply = self._send(messages)
        except ToolCallError as error:
            return Reply(error.generation, call_failed=True)
        except EmptyReplyError:
            return Reply("", call_failed=True)
        except (RejectedError, ServerError) as error:
            # A server that has made a call has tools, whatever it dislikes about this request.
            has_called = any(message.calls for message in messages)
            is_suspect = isinstance(error, ToolsRefusedError) or self.tool_form is ToolForm.BOTH
            if is_suspect and not has_called:
                raise ToolsRefusedError(str(error)) from None
            return Reply("", call_failed=True)
        if reply.calls:
            self.tool_form = ToolForm.NATIVE
        return (
            replace(reply, calls=(), call_failed=True) if reply.calls and reply.truncated else reply
        )

    def _send(self, messages: Sequence[Message]) -> Reply:
        safe = list(map(_masked_message, messages))
        self._last_prompt = "\n".join(message.text for message in safe)
        reply = self._model.complete(safe, self.answer_tokens)
        # A server that reports no usage must not escape the caps on tokens.
        usage = reply.usage if reply.usage.total else _estimated(safe, reply)
        self.usage += usage
        self._on_usage(usage)
        if self._profile.cut_prompt(safe, reply):
            read = reply.usage.input_tokens + reply.cached_tokens
            raise PromptCutError(
                f"{self.name} cut a prompt short: it read only {read:,} tokens. Give the server "
                "more context (for Ollama, OLLAMA_CONTEXT_LENGTH).",
                read,
            )
        return reply

    def _shrink(self, refused: int, error: PromptTooLargeError, is_first: bool) -> None:
        budget, self.prompt_tokens = self.prompt_tokens, refused * 2 // 3
        if not (allowed := error.limit):
            return
        if isinstance(error, PromptCutError):
            # Ollama keeps half of its context or less, so more may fit than was read.
            self.prompt_tokens = max(allowed, refused // 3) if is_first else allowed
            return
        # Most providers count the prompt and the requested answer together.
        answer_was_too_long = allowed - self.answer_tokens < refused <= allowed // 2
        self.answer_tokens = min(self.answer_tokens, allowed // 4)
        room = min(budget, allowed - self.answer_tokens)
        self.prompt_tokens = room if answer_was_too_long else min(self.prompt_tokens, room)

    def _remember(self, refusals: Sequence[PromptTooLargeError]) -> None:
        """Only what has worked is kept for other tasks."""
        profile = self._profile
        if self.tool_form is not ToolForm.BOTH:
            profile.tool_form = self.tool_form
        if not refusals:
            return
        profile.prompt_tokens = self.prompt_tokens
        if any(error.limit and not isinstance(error, PromptCutError) for error in refusals):
            profile.answer_tokens = min(
                self.answer_tokens, profile.answer_tokens or self.answer_tokens
            )
        if isinstance(refusals[-1], PromptCutError):
            self.notices.append(
                f"{refusals[-1]} Smaller prompts are sent until Settings is saved or Codeloupe "
                "is started again."
            )


def _masked_message(message: Message) -> Message:
    def safe(text: str) -> str:
        return masked(without_turn_marks(valid_text(text)))

    def safe_call(call: ToolCall) -> ToolCall:
        return replace(call, name=safe(call.name), arguments=_map_strings(call.arguments, safe))

    return replace(
        message,
        text=safe(message.text),
        calls=tuple(map(safe_call, message.calls)),
        result_of=message.result_of and safe_call(message.result_of),
    )


def _map_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _is_cut_off(reply: Reply) -> bool:
    return reply.truncated or is_unclosed(reply.text)


def _described(error: ValidationError) -> list[str]:
    problems = error.errors()[:_ERRORS_LISTED]
    return [f"{'.'.join(map(str, p['loc'])) or 'the reply'}: {p['msg']}" for p in problems]


def _estimated(messages: Sequence[Message], reply: Reply) -> Usage:
    said = Message("assistant", reply.text, calls=reply.calls)
    return Usage(count_messages(messages), count_messages([said]))

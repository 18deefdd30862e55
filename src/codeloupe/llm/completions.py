"""The chat-completions format, which Groq and OpenAI-compatible servers share.

Their SDKs check nothing in a reply, and return a web page as a plain string.
"""

import json
import uuid
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from codeloupe.llm.chat import Message, Reply, ToolCall, Usage
from codeloupe.llm.endpoint import Endpoint
from codeloupe.llm.failures import blocked, not_a_reply, refusal
from codeloupe.llm.json_replies import loose_json
from codeloupe.llm.request import Option, Request

_UNFINISHED = (
    "length",
    "max_tokens",
    "model_length",
    "error",
    "abort",
    "insufficient_system_resource",
)


class _Part(BaseModel):
    text: str = ""


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _Call(BaseModel):
    id: str | int | None = None
    function: _Function | None = None
    extra_content: Any = None  # Where Gemini's compatible API puts a thought signature.


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _PromptDetails(BaseModel):
    cached_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _PromptDetails | None = None
    prompt_cache_hit_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None

    @property
    def cached(self) -> int:
        details = self.prompt_tokens_details or _PromptDetails()
        read = details.cached_tokens or self.prompt_cache_hit_tokens or self.cache_read_input_tokens
        return (read or 0) + (self.cache_creation_input_tokens or 0)


class _Error(BaseModel):
    code: int | str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: _Error | str | None = None


def common_arguments(endpoint: Endpoint, request: Request, reasons: bool) -> dict[str, Any]:
    """All but the limit on tokens. `reasons` is whether the model is known to take an effort."""
    arguments: dict[str, Any] = {
        "model": endpoint.model,
        "messages": list(map(_message, request.messages)),
    }
    if tools := request.tools:
        arguments["tools"] = [{"type": "function", "function": tool.declaration} for tool in tools]
    if request.allows(Option.TEMPERATURE):
        arguments["temperature"] = endpoint.temperature
    if request.allows(Option.REASONING_EFFORT) and (reasons or request.skips_reasoning):
        # gpt-oss cannot do without reasoning.
        skips = request.skips_reasoning and "gpt-oss" not in endpoint.model
        arguments["reasoning_effort"] = "none" if skips else "low"
    return arguments


def _message(message: Message) -> dict[str, Any]:
    written: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.result_of:
        written["tool_call_id"] = message.result_of.id
    if message.calls:
        written["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
                **({"extra_content": call.signature} if call.signature else {}),
            }
            for call in message.calls
        ]
    return written


def read_completion(
    endpoint: Endpoint, request: Request, body: str, headers: Mapping[str, str]
) -> Reply:
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError:
        raise not_a_reply(endpoint) from None
    if completion.error:
        # A gateway that has already sent status 200 reports a later failure in the body.
        code = completion.error.code if isinstance(completion.error, _Error) else None
        raise refusal(endpoint, request, code if isinstance(code, int) else 400, body, {})
    if completion.choices is None:
        raise not_a_reply(endpoint)
    choice = completion.choices[0] if completion.choices else _Choice()
    message, usage = choice.message, completion.usage or _Usage()
    if choice.finish_reason == "content_filter" or message.refusal:
        raise blocked(endpoint)
    content = message.content or ""
    limit = headers.get("x-ratelimit-limit-tokens", "")
    return Reply(
        text=content if isinstance(content, str) else "".join(part.text for part in content),
        usage=Usage(usage.prompt_tokens or 0, usage.completion_tokens or 0),
        truncated=(choice.finish_reason or "").lower() in _UNFINISHED,
        calls=tuple(map(_call, message.tool_calls or ())),
        cached_tokens=usage.cached,
        has_reasoning=bool(message.reasoning or message.reasoning_content),
        tokens_a_minute=int(limit) if limit.isdecimal() else 0,
    )


def _call(call: _Call) -> ToolCall:
    """The arguments are always made an object, since servers refuse to be sent anything else."""
    function = call.function or _Function()
    given = function.arguments or {}
    arguments = loose_json(given) if isinstance(given, str) else given
    return ToolCall(
        name=function.name or "unnamed",
        arguments=arguments if isinstance(arguments, dict) else {"input": given},
        id=str(call.id or uuid.uuid4().hex[:9]),
        signature=call.extra_content,
    )

"""Read a reply in the chat-completions format, which Groq and OpenAI-compatible servers share.

Their SDKs check nothing in a reply, and return a web page as a plain string.
"""

from pydantic import BaseModel, ValidationError

from codeloupe.llm.chat import Reply, Usage
from codeloupe.llm.endpoint import Endpoint
from codeloupe.llm.failures import blocked, not_a_reply, refusal


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Error(BaseModel):
    code: int | str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: _Error | None = None


def read_completion(endpoint: Endpoint, body: str) -> Reply:
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError:
        raise not_a_reply(endpoint) from None
    if completion.error:
        # A gateway that has already sent status 200 reports a later failure in the body.
        code = completion.error.code
        raise refusal(endpoint, code if isinstance(code, int) else 400, body, {})
    if completion.choices is None:
        raise not_a_reply(endpoint)
    choice = completion.choices[0] if completion.choices else _Choice()
    if choice.finish_reason == "content_filter" or choice.message.refusal:
        raise blocked(endpoint)
    content, usage = choice.message.content or "", completion.usage or _Usage()
    return Reply(
        text=content if isinstance(content, str) else "".join(part.text for part in content),
        usage=Usage(usage.prompt_tokens or 0, usage.completion_tokens or 0),
        truncated=choice.finish_reason == "length",
    )

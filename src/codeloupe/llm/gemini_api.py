"""One request to Gemini."""

import json
import math
import re
from collections.abc import Sequence
from itertools import groupby

import httpx2
from google import genai
from google.genai import errors, types
from google.genai.client import DebugConfig

from codeloupe.llm.cancellation import track_connection
from codeloupe.llm.chat import Message, Reply, ToolCall, Usage
from codeloupe.llm.endpoint import Endpoint
from codeloupe.llm.failures import ToolCallError, blocked, connection_failure, not_a_reply, refusal
from codeloupe.llm.request import Option, Request

_BLOCKED = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "LANGUAGE")
_FAILED_CALL = (
    "MALFORMED_FUNCTION_CALL",
    "UNEXPECTED_TOOL_CALL",
    "TOO_MANY_TOOL_CALLS",
    "MISSING_THOUGHT_SIGNATURE",
)
_FINISHED = (None, "FINISH_REASON_UNSPECIFIED", "STOP")
_ONLY_IN_BETA = re.compile(r"-(latest|preview|exp)\b")


def send(endpoint: Endpoint, request: Request) -> Reply:
    turns = _contents(request.messages)
    with (
        httpx2.Client(
            trust_env=endpoint.address.may_use_proxy,
            follow_redirects=False,
            event_hooks={"request": [track_connection]},
        ) as http,
        _client(endpoint, http) as client,
    ):
        try:
            response = client.models.generate_content(
                model=endpoint.model, contents=[*turns], config=_configuration(endpoint, request)
            )
        except errors.APIError as error:
            headers = getattr(error.response, "headers", {})
            raise refusal(
                endpoint, request, error.code, json.dumps(error.details), headers
            ) from None
        except httpx2.HTTPError as error:
            raise connection_failure(endpoint, error) from None
        except (ValueError, TypeError, AttributeError):
            # How the SDK's parser fails on a web page, or on JSON of another shape.
            raise not_a_reply(endpoint) from None
    return _read(endpoint, response)


def _contents(messages: Sequence[Message]) -> list[types.Content]:
    contents = []
    for role, group in groupby(messages, lambda message: message.role):
        if role == "tool":  # the results of parallel calls must be one turn
            contents.append(types.Content(role="user", parts=[p for m in group for p in _parts(m)]))
        elif role != "system":
            speaker = "user" if role == "user" else "model"
            contents += [types.Content(role=speaker, parts=_parts(message)) for message in group]
    return contents


def _parts(message: Message) -> list[types.Part]:
    if call := message.result_of:
        result = types.FunctionResponse(
            id=call.id or None, name=call.name, response={"output": message.text}
        )
        return [types.Part(function_response=result)]
    calls = [
        types.Part(
            function_call=types.FunctionCall(id=c.id or None, name=c.name, args=c.arguments),
            thought_signature=c.signature,
        )
        for c in message.calls
    ]
    return calls or [types.Part(text=message.text)]


def _client(endpoint: Endpoint, http: httpx2.Client) -> genai.Client:
    # Each argument is given even where it is the default, or a GOOGLE_* variable would set it.
    return genai.Client(
        api_key=endpoint.sdk_key,
        vertexai=False,
        debug_config=DebugConfig(client_mode=None),
        http_options=types.HttpOptions(
            base_url=endpoint.address.url,
            api_version="v1beta" if _ONLY_IN_BETA.search(endpoint.model) else "v1",
            timeout=math.ceil(endpoint.seconds * 1000),
            retry_options=types.HttpRetryOptions(attempts=1),
            httpx_client=http,
        ),
    )


def _configuration(endpoint: Endpoint, request: Request) -> types.GenerateContentConfig:
    system = "\n\n".join(message.text for message in request.messages if message.role == "system")
    thinks = request.allows(Option.REASONING_EFFORT) and "gemini" in endpoint.model
    little_thinking = types.ThinkingConfig(thinking_level=types.ThinkingLevel.LOW)
    functions = [types.FunctionDeclaration(**tool.declaration) for tool in request.tools]
    return types.GenerateContentConfig(
        system_instruction=system or None,
        max_output_tokens=request.max_tokens,
        temperature=endpoint.temperature if request.allows(Option.TEMPERATURE) else None,
        tools=[types.Tool(function_declarations=functions)] if functions else None,
        thinking_config=little_thinking if thinks else None,
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
    )


def _read(endpoint: Endpoint, response: types.GenerateContentResponse) -> Reply:
    if response.prompt_feedback and response.prompt_feedback.block_reason:
        raise blocked(endpoint)
    if response.candidates is None and response.usage_metadata is None:
        raise not_a_reply(endpoint)
    candidate = response.candidates[0] if response.candidates else types.Candidate()
    if candidate.finish_reason in _BLOCKED:
        raise blocked(endpoint)
    if candidate.finish_reason in _FAILED_CALL:
        raise ToolCallError(endpoint)
    parts = (candidate.content or types.Content()).parts or []
    counts = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
    return Reply(
        text="".join(part.text or "" for part in parts if not part.thought),
        usage=Usage(
            counts.prompt_token_count or 0,
            (counts.candidates_token_count or 0) + (counts.thoughts_token_count or 0),
        ),
        truncated=candidate.finish_reason not in _FINISHED,
        calls=tuple(
            ToolCall(call.name or "unnamed", call.args or {}, call.id or "", part.thought_signature)
            for part in parts
            if (call := part.function_call)
        ),
    )

"""One request to OpenAI, or to a compatible server such as Ollama or llama.cpp."""

import re

import openai

from codeloupe.llm.cancellation import track_connection
from codeloupe.llm.chat import Reply
from codeloupe.llm.completions import common_arguments, read_completion
from codeloupe.llm.endpoint import Endpoint
from codeloupe.llm.failures import connection_failure, refusal
from codeloupe.llm.request import Option, Request

# These take neither a temperature nor `max_tokens`, the only limit that every local server knows.
_OPENAI_REASONING_MODEL = re.compile(r"(openai/)?(o\d|gpt-[5-9])")


def send(endpoint: Endpoint, request: Request) -> Reply:
    openai_reasoning = bool(_OPENAI_REASONING_MODEL.match(endpoint.model))
    arguments = common_arguments(endpoint, request, openai_reasoning or "gpt-oss" in endpoint.model)
    if openai_reasoning:
        arguments.pop("temperature", None)
    is_newer = openai_reasoning or endpoint.address.operator == "OpenAI"
    takes_older = request.allows(Option.MAX_TOKENS) and not is_newer
    arguments["max_tokens" if takes_older else "max_completion_tokens"] = request.max_tokens
    try:
        with _client(endpoint) as client:
            response = client.chat.completions.with_raw_response.create(**arguments)
            return read_completion(endpoint, request, response.http_response.text, response.headers)
    except openai.APIStatusError as error:
        raise refusal(
            endpoint, request, error.status_code, error.response.text, error.response.headers
        ) from None
    except openai.APIConnectionError as error:
        raise connection_failure(endpoint, error.__cause__ or error) from None


def _client(endpoint: Endpoint) -> openai.OpenAI:
    return openai.OpenAI(
        api_key=endpoint.sdk_key,
        base_url=endpoint.address.url,
        timeout=openai.Timeout(endpoint.seconds, connect=endpoint.connect_seconds),
        max_retries=0,
        http_client=openai.DefaultHttpxClient(
            trust_env=endpoint.address.may_use_proxy,
            follow_redirects=False,
            event_hooks={"request": [track_connection]},
        ),
    )

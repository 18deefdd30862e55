"""One request to OpenAI, or to a compatible server such as Ollama or llama.cpp."""

import re
from typing import cast

import openai
from openai.types.chat import ChatCompletionMessageParam

from codeloupe.llm.cancellation import track_connection
from codeloupe.llm.chat import Reply
from codeloupe.llm.completions import read_completion
from codeloupe.llm.endpoint import Endpoint
from codeloupe.llm.failures import connection_failure, refusal
from codeloupe.llm.retries import Request

# These take neither a temperature nor `max_tokens`, the only limit that every local server knows.
_OPENAI_REASONING_MODEL = re.compile(r"(openai/)?(o\d|gpt-[5-9])")


def send(endpoint: Endpoint, request: Request) -> Reply:
    messages = [{"role": message.role, "content": message.text} for message in request.messages]
    openai_reasoning = bool(_OPENAI_REASONING_MODEL.match(endpoint.model))
    reasons = openai_reasoning or "gpt-oss" in endpoint.model
    newer_limit = openai_reasoning or endpoint.address.operator == "OpenAI"
    try:
        with _client(endpoint) as client:
            response = client.chat.completions.with_raw_response.create(
                model=endpoint.model,
                messages=cast(list[ChatCompletionMessageParam], messages),
                max_tokens=openai.omit if newer_limit else request.max_tokens,
                max_completion_tokens=request.max_tokens if newer_limit else openai.omit,
                temperature=endpoint.temperature
                if request.tuned and not openai_reasoning
                else openai.omit,
                reasoning_effort="low" if request.tuned and reasons else openai.omit,
            )
            return read_completion(endpoint, response.http_response.text)
    except openai.APIStatusError as error:
        raise refusal(
            endpoint, error.status_code, error.response.text, error.response.headers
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

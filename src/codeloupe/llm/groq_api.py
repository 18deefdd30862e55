"""One request to Groq."""

from typing import cast

import groq
from groq.types.chat import ChatCompletionMessageParam

from codeloupe.llm.cancellation import track_connection
from codeloupe.llm.chat import Reply
from codeloupe.llm.completions import read_completion
from codeloupe.llm.endpoint import Endpoint
from codeloupe.llm.failures import connection_failure, refusal
from codeloupe.llm.retries import Request


def send(endpoint: Endpoint, request: Request) -> Reply:
    messages = [{"role": message.role, "content": message.text} for message in request.messages]
    reasons = "gpt-oss" in endpoint.model or "qwen3" in endpoint.model
    try:
        with _client(endpoint) as client:
            response = client.chat.completions.with_raw_response.create(
                model=endpoint.model,
                messages=cast(list[ChatCompletionMessageParam], messages),
                max_completion_tokens=request.max_tokens,
                temperature=endpoint.temperature if request.tuned else groq.omit,
                reasoning_effort="low" if request.tuned and reasons else groq.omit,
            )
            return read_completion(endpoint, response.http_response.text)
    except groq.APIStatusError as error:
        raise refusal(
            endpoint, error.status_code, error.response.text, error.response.headers
        ) from None
    except groq.APIConnectionError as error:
        raise connection_failure(endpoint, error.__cause__ or error) from None


def _client(endpoint: Endpoint) -> groq.Groq:
    return groq.Groq(
        api_key=endpoint.sdk_key,
        base_url=endpoint.address.url,
        timeout=groq.Timeout(endpoint.seconds, connect=endpoint.connect_seconds),
        max_retries=0,
        http_client=groq.DefaultHttpxClient(
            trust_env=endpoint.address.may_use_proxy,
            follow_redirects=False,
            event_hooks={"request": [track_connection]},
        ),
    )

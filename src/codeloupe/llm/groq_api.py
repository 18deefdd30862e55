"""One request to Groq."""

import groq

from codeloupe.llm.cancellation import track_connection
from codeloupe.llm.chat import Reply
from codeloupe.llm.completions import common_arguments, read_completion
from codeloupe.llm.endpoint import Endpoint
from codeloupe.llm.failures import connection_failure, refusal
from codeloupe.llm.request import Request


def send(endpoint: Endpoint, request: Request) -> Reply:
    reasons = "gpt-oss" in endpoint.model or "qwen3" in endpoint.model
    arguments = common_arguments(endpoint, request, reasons)
    arguments["max_completion_tokens"] = request.max_tokens
    try:
        with _client(endpoint) as client:
            response = client.chat.completions.with_raw_response.create(**arguments)
            return read_completion(endpoint, request, response.http_response.text, response.headers)
    except groq.APIStatusError as error:
        raise refusal(
            endpoint, request, error.status_code, error.response.text, error.response.headers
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

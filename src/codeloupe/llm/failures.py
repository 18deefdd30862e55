"""Turn whatever went wrong with a request into a short, safe ModelError.

A server's words can echo the key or the prompt. They are searched here, and never quoted.
"""

import math
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from codeloupe.llm.chat import BlockedError, ModelError, PromptTooLargeError
from codeloupe.llm.endpoint import Endpoint

_TOO_LARGE = re.compile(
    r"context_length_exceeded|exceed_context_size|maximum context length|request too large"
    r"|exceeds the (available context|maximum number of tokens)|reduce the length of the messages"
)
_STATED_LIMIT = re.compile(
    r'(?:\blimit|context length is|tokens allowed|"n_ctx":)\s*\(?(\d{3,9})\b'
)
_BAD_KEY = re.compile(r"api_key_invalid|invalid_api_key|api key (not valid|expired)")
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|decommissioned|\bmodel\b.{0,120}(not found|not exist)"
)
_SPENT_QUOTA = re.compile(r'insufficient_quota|"quotaid":\s*"\w*perday')
_TUNING = re.compile(r"temperature|reasoning.effort|thinking")
_STATED_DELAY = re.compile(
    r'(?:"retrydelay":\s*"|(?:try again|retry) in )((?:[\d.]+(?:ms|[hms]))+)'
)
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}


class TransientError(ModelError):
    """The same request may succeed later. `wait` is the delay that the server asks for."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(f"{cause} Try again {f'in {_duration(wait)}' if wait else 'shortly'}.")
        self.wait = wait


class TuningRefusedError(ModelError):
    """The model does not take a temperature or a reasoning effort."""


class NoRoomToAnswerError(ModelError):
    """The model used all its tokens before it wrote any text."""


def refusal(endpoint: Endpoint, status: int, body: str, headers: Mapping[str, str]) -> ModelError:
    """Explain a reply that has an error status."""
    server, body = endpoint.server, body.lower()
    if status == 413 or _TOO_LARGE.search(body):
        return _too_large(endpoint, body)
    if status == 401 or _BAD_KEY.search(body):
        problem = "rejected the key. Check" if endpoint.key else "needs a key. Set"
        return ModelError(f"{server} {problem} {endpoint.key_variable}.")
    if status == 402 or _SPENT_QUOTA.search(body):
        return ModelError(
            f"Your daily quota or credit on {server} is used up. "
            "Check your plan, or choose another model."
        )
    if status == 429:
        return TransientError(f"The rate limit of {server} is reached.", _wait(body, headers))
    if status == 408 or status >= 500:
        return TransientError(f"{server} is failing (HTTP {status}).", _wait(body, headers))
    return _rejection(endpoint, status, body)


def _rejection(endpoint: Endpoint, status: int, body: str) -> ModelError:
    server, model = endpoint.server, endpoint.model
    if _UNKNOWN_MODEL.search(body) or (status == 404 and endpoint.address.operator):
        return ModelError(
            f"{server} does not offer the model {model}; it may be retired. "
            "Set CODELOUPE_MODEL to a current one."
        )
    if status in (404, 405) or status < 400:
        return ModelError(
            f"{server} has no such API or model at that address (HTTP {status}). "
            "Check CODELOUPE_BASE_URL and CODELOUPE_MODEL."
        )
    if status == 403:
        return ModelError(
            f"{server} denied access to {model}. Check what {endpoint.key_variable} may use."
        )
    if "content_filter" in body:
        return blocked(endpoint)
    kind = TuningRefusedError if _TUNING.search(body) else ModelError
    return kind(
        f"{server} refused the request (HTTP {status}). "
        f"Check that {model} is a chat model that your account can use."
    )


def _too_large(endpoint: Endpoint, body: str) -> PromptTooLargeError:
    stated = _STATED_LIMIT.search(body)
    limit = int(stated[1]) if stated else None
    allowed = f", which allows {limit:,} tokens" if limit else ""
    return PromptTooLargeError(
        f"The prompt is too large for {endpoint.model} on {endpoint.server}{allowed}. "
        "Lower CODELOUPE_PROMPT_TOKENS.",
        limit,
    )


def connection_failure(endpoint: Endpoint, error: BaseException) -> ModelError:
    """Explain a transport error. The SDKs use httpx or its fork, which share only class names."""
    kind = type(error).__name__
    if kind in ("ReadTimeout", "WriteTimeout"):
        return ModelError(
            f"{endpoint.server} did not answer within {endpoint.seconds:g} seconds. "
            "Raise CODELOUPE_MODEL_SECONDS, or choose a faster model."
        )
    if kind in ("ReadError", "WriteError", "RemoteProtocolError"):
        return TransientError(f"The connection to {endpoint.server} was cut.")
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        advice = "Its certificate is not trusted: set SSL_CERT_FILE to its authority."
    elif endpoint.address.operator:
        advice = "Check your network and any proxy."
    else:
        advice = "Check that the server is running, and CODELOUPE_BASE_URL."
    return ModelError(f"Cannot connect to {endpoint.server}. {advice}")


def not_a_reply(endpoint: Endpoint) -> ModelError:
    return ModelError(
        f"{endpoint.server} sent something other than a model's reply, such as a web page. "
        "Check CODELOUPE_BASE_URL and any proxy."
    )


def blocked(endpoint: Endpoint) -> BlockedError:
    return BlockedError(
        f"{endpoint.server} blocked the question or its answer. Reword it, or choose another model."
    )


def empty_reply(endpoint: Endpoint, truncated: bool) -> ModelError:
    if truncated:
        return NoRoomToAnswerError(
            f"{endpoint.model} ran out of tokens before it began to answer. "
            "Raise CODELOUPE_ANSWER_TOKENS."
        )
    return ModelError(f"{endpoint.model} gave an empty reply. Ask again, or choose another model.")


def _wait(body: str, headers: Mapping[str, str]) -> float | None:
    header = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d{1,9}(\.\d+)?", header):
        return float(header)
    if stated := _STATED_DELAY.search(body):
        parts = re.findall(r"(\d{1,9}(?:\.\d+)?)(ms|[hms])", stated[1])
        return sum(float(number) * _SECONDS_IN[unit] for number, unit in parts)
    try:
        return max(0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None


def _duration(seconds: float) -> str:
    if seconds <= 120:
        return f"{max(2, math.ceil(seconds))} seconds"
    if seconds <= 7200:
        return f"{math.ceil(seconds / 60)} minutes"
    return f"{math.ceil(seconds / 3600)} hours"

"""Turn whatever went wrong with a request into a short, safe ModelError.

A server's words can echo the key or the prompt. They are quoted, masked, only where the cause is
not known.
"""

import json
import math
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

from codeloupe.errors import TemporaryError
from codeloupe.llm.chat import BlockedError, ModelError, PromptTooLargeError, RequestError
from codeloupe.llm.endpoint import Endpoint
from codeloupe.llm.request import Option, Request
from codeloupe.settings import Provider
from codeloupe.text.masking import MASK, masked
from codeloupe.text.wording import valid_text

_TOO_LARGE = re.compile(
    r"context[ _-](length|size|window|limit|overflow)|\bn_ctx\b|request too large"
    r"|exceeds the (available context|maximum number of tokens)|reduce the length of the messages"
    r"|(prompt|input) is too long|tokens \+ `?max_new_tokens"
)
_STATED_LIMIT = re.compile(
    r'(?:\blimit|context (?:length|size|window)(?: is| of(?: only)?)?|tokens allowed|n_ctx"?:)'
    r"\s*\(?(\d{3,9})\b"
)
_OUTPUT_RATE = re.compile(r"output tokens per|\botp[md]\b")
_OUTPUT_PARAMETER = re.compile(r"max_?(completion_|output_?)?tokens|(output|completion) tokens")
_ABOUT_THE_PROMPT = re.compile(r"\b(inputs?|prompt|messages)\b|context length|per minute")
_NUMBER = re.compile(r"(?<![\w./-])(\d{3,9})(?![\w/-])( \(exclusive)?")
_FAILED_CALL = re.compile(
    r"tool_use_failed|output_parse_failed|failed to call a function|tool call validation"
    r"|(error parsing|failed to parse|malformed).(tool|function).call"
)
_TOOLS = re.compile(r"\btools?(\b|_)|function.?(call|declaration)|\bfunctions\b")
_OPTIONS = {
    Option.TEMPERATURE: re.compile("temperature"),
    Option.REASONING_EFFORT: re.compile(r"reasoning.effort|think"),
    Option.MAX_TOKENS: re.compile("max_tokens"),
}
_BAD_KEY = re.compile(r"api_key_invalid|invalid_api_key|api key (not valid|expired)")
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|decommissioned|\bmodel\b.{0,120}(not found|not exist)"
)
_SPENT_QUOTA = re.compile(r'insufficient_quota|"quotaid":\s*"\w*perday')
_STATED_DELAY = re.compile(
    r'(?:"retrydelay":\s*"|(?:try again|retry) in )((?:[\d.]+(?:ms|[hms]))+)'
)
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
_LONGEST_QUOTATION = 300


class TransientError(ModelError, TemporaryError):
    """The same request may succeed later. `wait` is the delay that the server asks for."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(f"{cause} Try again {f'in {_duration(wait)}' if wait else 'shortly'}.")
        self.wait = wait


class ServerError(TransientError, RequestError):
    """HTTP 500, which some servers also give for a request that they cannot handle."""


class RejectedError(RequestError):
    """The request is invalid. It may be valid without one of `suspects`, the likeliest first."""

    def __init__(self, message: str, suspects: Sequence[Option] = ()) -> None:
        super().__init__(message)
        self.suspects = suspects


class ToolsRefusedError(RejectedError):
    """The server objects to the tools in the request."""


class ToolCallError(RequestError):
    """The model wrote a tool call that the server could not accept."""

    def __init__(self, endpoint: Endpoint, generation: str = "") -> None:
        super().__init__(f"{endpoint.model} wrote a tool call that could not be used.")
        self.generation = generation


class OutputLimitError(RequestError):
    """Too long an answer was asked for. The prompt may stay as it is."""

    def __init__(self, endpoint: Endpoint, limit: int) -> None:
        super().__init__(
            f"{endpoint.server} refuses answers of that length. Lower CODELOUPE_ANSWER_TOKENS."
        )
        self.limit = limit


class EmptyReplyError(RequestError):
    """The model ended its turn without a word."""


class NoRoomToAnswerError(RequestError):
    """The model used all its tokens before it wrote any text."""


def refusal(
    endpoint: Endpoint, request: Request, status: int, sent: str, headers: Mapping[str, str]
) -> ModelError:
    """Explain a reply that has an error status."""
    server, body, words = endpoint.server, sent.lower(), _own_words(sent)
    if _FAILED_CALL.search(body):
        return ToolCallError(endpoint, _field(sent, "failed_generation"))
    if limit := _output_limit(words.lower(), status, request.max_tokens):
        return OutputLimitError(endpoint, limit)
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
    refused = f"{server} refused the request (HTTP {status}){_quoted(endpoint, words)}"
    named = [option for option, name in _OPTIONS.items() if name.search(body)]
    if request.tools and _TOOLS.search(body):
        return ToolsRefusedError(refused, named)
    if status == 408 or status >= 500:
        kind = ServerError if status == 500 else TransientError
        return kind(f"{server} is failing (HTTP {status}).", _wait(body, headers))
    if known := _known_rejection(endpoint, status, body):
        return known
    # Gemini may refuse either of these with no more than "invalid argument".
    is_gemini = endpoint.provider is Provider.GEMINI or "gemini" in endpoint.model
    unnamed = (Option.TEMPERATURE, Option.REASONING_EFFORT) if is_gemini else ()
    return RejectedError(refused, named or unnamed)


def _known_rejection(endpoint: Endpoint, status: int, body: str) -> ModelError | None:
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
    if "output limit was reached" in body:
        return empty_reply(endpoint, truncated=True)
    return blocked(endpoint) if "content_filter" in body else None


def _output_limit(words: str, status: int, asked: int) -> int | None:
    """How many tokens of answer to ask for instead, if their number is what was refused."""
    if _OUTPUT_RATE.search(words):
        stated = _STATED_LIMIT.search(words)
        if stated and int(stated[1]) < asked:
            return int(stated[1])
        return asked // 2 if status == 413 or "too large" in words else None
    if status in (400, 422) and _OUTPUT_PARAMETER.search(words):
        numbers = [int(number) - bool(exclusive) for number, exclusive in _NUMBER.findall(words)]
        lower = [number for number in numbers if number < asked and number != status]
        return None if _ABOUT_THE_PROMPT.search(words) else max(lower, default=None)
    return None


def _own_words(body: str) -> str:
    """The message in an error body, whichever of the usual shapes that has."""
    named = (_field(body, name) for name in ("message", "error", "msg", "detail"))
    return next(filter(None, named), "" if body.lstrip().startswith(("<", "{", "[")) else body)


def _field(body: str, name: str) -> str:
    """The first text of that name in a JSON body, at any depth."""
    found = re.search(rf'"{name}"\s*:\s*("(?:\\.|[^"\\])*+")', body)
    try:
        return valid_text(json.loads(found[1])) if found else ""
    except ValueError:
        return ""


def _quoted(endpoint: Endpoint, words: str) -> str:
    for secret in filter(None, (endpoint.key, urlsplit(endpoint.address.url).password)):
        words = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", MASK, words)
    if not (words := " ".join(masked(words).split())):
        return " and gave no reason."
    return f": “{words[:_LONGEST_QUOTATION]}{'…' * (len(words) > _LONGEST_QUOTATION)}”"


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
    return EmptyReplyError(
        f"{endpoint.model} gave an empty reply. Ask again, or choose another model."
    )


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

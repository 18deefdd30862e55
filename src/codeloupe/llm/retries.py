"""The one retry policy, and the checks that every provider's reply passes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import tenacity

from codeloupe.llm.cancellation import sleep
from codeloupe.llm.chat import Message, Reply
from codeloupe.llm.endpoint import Endpoint
from codeloupe.llm.failures import TransientError, TuningRefusedError, empty_reply
from codeloupe.wording import valid_text

ATTEMPTS = 3
# Long enough for a limit on tokens a minute to clear.
LONGEST_WAIT_SECONDS = 60
# Some local servers leave a reasoning model's thoughts at the start of its text.
_THOUGHTS = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    max_tokens: int
    # Whether to ask for the chosen temperature and little reasoning.
    tuned: bool


Send = Callable[[Endpoint, Request], Reply]


class RetryingModel:
    """A ChatModel over a provider's `send`, which makes exactly one request."""

    def __init__(self, endpoint: Endpoint, send: Send) -> None:
        self.name = f"{endpoint.model} on {endpoint.server}"
        self._endpoint = endpoint
        self._send = send
        self._tuned = True

    def complete(self, messages: Sequence[Message], max_tokens: int) -> Reply:
        encodable = tuple(replace(message, text=valid_text(message.text)) for message in messages)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_worth_waiting_for),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=_wait,
            sleep=sleep,
            reraise=True,
        )
        reply = retrying(self._attempt, encodable, max_tokens)
        text = _THOUGHTS.sub("", valid_text(reply.text)).strip()
        if not text:
            raise empty_reply(self._endpoint, reply.truncated)
        return replace(reply, text=text)

    def _attempt(self, messages: tuple[Message, ...], max_tokens: int) -> Reply:
        if self._tuned:
            try:
                return self._send(self._endpoint, Request(messages, max_tokens, tuned=True))
            except TuningRefusedError:
                self._tuned = False
        return self._send(self._endpoint, Request(messages, max_tokens, tuned=False))


def _is_worth_waiting_for(error: BaseException) -> bool:
    return isinstance(error, TransientError) and (error.wait or 0) <= LONGEST_WAIT_SECONDS


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, TransientError) and error.wait is not None:
        return error.wait
    return tenacity.wait_exponential()(state)

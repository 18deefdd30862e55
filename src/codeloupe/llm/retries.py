"""The one retry policy, and the checks that every provider's reply passes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import tenacity

from codeloupe.jobs import sleep
from codeloupe.llm.chat import Message, Reply
from codeloupe.llm.endpoint import Endpoint
from codeloupe.llm.failures import (
    OutputLimitError,
    RejectedError,
    TransientError,
    empty_reply,
)
from codeloupe.llm.profile import ServerProfile
from codeloupe.llm.reply_text import without_thoughts
from codeloupe.llm.request import Request
from codeloupe.text.wording import valid_text

ATTEMPTS = 3
# Long enough for a limit on tokens a minute to clear.
LONGEST_WAIT_SECONDS = 60
_OUTPUT_LIMITS_TRIED = 3

Send = Callable[[Endpoint, Request], Reply]


class RetryingModel:
    """A model behind a provider's `send`, which makes exactly one request."""

    def __init__(self, endpoint: Endpoint, send: Send, profile: ServerProfile) -> None:
        self.name = f"{endpoint.model} on {endpoint.server}"
        self.profile = profile
        self._endpoint = endpoint
        self._send = send

    def complete(self, messages: Sequence[Message], max_tokens: int) -> Reply:
        """Return a reply that has some text or a tool call, or raise ModelError."""
        profile = self.profile
        request = Request(
            tuple(replace(message, text=valid_text(message.text)) for message in messages),
            min(max_tokens, profile.answer_tokens or max_tokens),
            profile.refused,
            profile.skips_reasoning,
        )
        reply = self._adapting(request)
        if not (reply.text or reply.calls):
            raise empty_reply(self._endpoint, reply.truncated)
        return reply

    def _adapting(self, request: Request) -> Reply:
        """Change what the server refuses. A change is remembered once it has brought a reply."""
        limits: list[int] = []
        while True:
            try:
                reply = self._cleaned(self._retrying(request), request)
            except OutputLimitError as error:
                if len(limits) == _OUTPUT_LIMITS_TRIED:
                    raise
                limits.append(error.limit)
                request = replace(request, max_tokens=error.limit)
                continue
            except RejectedError as error:
                if not (suspects := list(filter(request.allows, error.suspects))):
                    raise
                request = replace(request, refused=request.refused | {suspects[0]})
                continue
            self.profile.tokens_a_minute = reply.tokens_a_minute or self.profile.tokens_a_minute
            self.profile.refused |= request.refused
            self.profile.answer_tokens = min(limits, default=self.profile.answer_tokens)
            if reply.text or reply.calls:
                self.profile.skips_reasoning |= request.skips_reasoning
            elif reply.truncated and reply.has_reasoning and not request.skips_reasoning:
                request = replace(request, skips_reasoning=True)
                continue
            return reply

    def _retrying(self, request: Request) -> Reply:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_worth_waiting_for),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=_wait,
            sleep=sleep,
            reraise=True,
        )
        return retrying(self._send, self._endpoint, request)

    @staticmethod
    def _cleaned(reply: Reply, request: Request) -> Reply:
        prompt = "\n".join(message.text for message in request.messages)
        return replace(
            reply,
            text=without_thoughts(valid_text(reply.text), prompt).strip(),
            # Some servers say "stop" whatever the reason was.
            truncated=reply.truncated or reply.usage.output_tokens == request.max_tokens,
        )


def _is_worth_waiting_for(error: BaseException) -> bool:
    return isinstance(error, TransientError) and (error.wait or 0) <= LONGEST_WAIT_SECONDS


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, TransientError) and error.wait is not None:
        return error.wait
    return tenacity.wait_exponential()(state)

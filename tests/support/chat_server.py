"""A loopback server that speaks the Groq, Gemini and OpenAI chat protocols from a script.

with ChatServer("First reply [1].", Failure(401)) as server:
    os.environ.update(server.environment("groq"))
    ...
    assert server.requests[0].messages[-1] == ("user", "Hello")
"""

import json
import re
import select
import threading
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple, Self

MODEL = "test-model"
INPUT_TOKENS = 100
OUTPUT_TOKENS = 20
SIGNATURE = "c2lnbmVk"
_COMPLETIONS_PATH = re.compile(r"(/openai)?/v1/chat/completions")
_GEMINI_PATH = re.compile(r"/v1(beta)?/models/[^/]+:generateContent")


class Turn(NamedTuple):
    role: str
    text: str


@dataclass(frozen=True)
class Received:
    path: str
    headers: Mapping[str, str]  # With names in lower case.
    body: Mapping[str, Any]
    messages: list[Turn]  # Roles are system, user, assistant and tool in every protocol.

    @property
    def prompt(self) -> str:
        return "\n\n".join(turn.text for turn in self.messages)

    @property
    def tools(self) -> list[str]:
        """The names of the declared tools."""
        return [
            function["name"]
            for tool in self.body.get("tools", ())
            for function in tool.get("functionDeclarations") or [tool["function"]]
        ]


@dataclass(frozen=True)
class Truncated:
    """Text that stopped at the token limit."""

    text: str


@dataclass(frozen=True)
class Ended:
    """Text with a finish reason, in the protocol's own spelling, and a count of prompt tokens."""

    text: str
    reason: str = "stop"
    input_tokens: int = INPUT_TOKENS


class Calls:
    """Native tool calls, each a name and its arguments. Gemini signs the first."""

    def __init__(self, *calls: tuple[str, Any]) -> None:
        self.calls = calls


@dataclass(frozen=True)
class Failure:
    """An error reply. By default it asks for no wait, so a retry does not slow the test."""

    status: int
    message: str = "Scripted failure."
    fields: Mapping[str, Any] = field(default_factory=dict)
    retry_after: str | None = "0"


@dataclass(frozen=True)
class Raw:
    body: str
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=lambda: {"Content-Type": "application/json"})


class Fault(Enum):
    BLOCKED = auto()  # A safety filter stops the reply.
    SILENCE = auto()  # No reply until the client hangs up or the server closes.
    STALL = auto()  # The same, after the headers and a little of the body.
    HANG_UP = auto()


Outcome = str | Truncated | Ended | Calls | Failure | Raw | Fault
Step = Outcome | Callable[[list[Turn]], Outcome]
_UNSCRIPTED = Failure(400, "No reply is scripted.")


class ChatServer:
    """Answers each request with the next step, and with `default` when none is left."""

    def __init__(self, *steps: Step, default: Step = _UNSCRIPTED) -> None:
        self.requests: list[Received] = []
        self.default = default
        self._steps = deque(steps)
        self._lock = threading.Lock()
        self.closing = threading.Event()
        self.hanging = threading.Event()  # Set when a request meets SILENCE or STALL.
        self.abandoned = threading.Event()  # Set when the client closes such a request.

    def __enter__(self) -> Self:
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _handler_for(self))
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        return self

    def __exit__(self, *exception: object) -> None:
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def queue(self, *steps: Step) -> None:
        self._steps.extend(steps)

    def environment(self, provider: str = "openai") -> dict[str, str]:
        """The judge would take a scripted reply, so its own tests switch it on."""
        return {
            "CODELOUPE_JUDGE": "false",
            "CODELOUPE_PROVIDER": provider,
            "CODELOUPE_MODEL": MODEL,
            "CODELOUPE_BASE_URL": f"{self.url}/v1" if provider == "openai" else self.url,
        }

    def answer(self, request: Received) -> Outcome:
        with self._lock:
            self.requests.append(request)
            step = self._steps.popleft() if self._steps else self.default
        return step(request.messages) if callable(step) else step


def _handler_for(chat: ChatServer) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            gemini = bool(_GEMINI_PATH.fullmatch(self.path))
            if not gemini and not _COMPLETIONS_PATH.fullmatch(self.path):
                self.send(Raw("404 page not found", 404, {}))
                return
            headers = {name.lower(): value for name, value in self.headers.items()}
            outcome = chat.answer(Received(self.path, headers, body, _turns(body, gemini)))
            if outcome is Fault.STALL:
                self.send(Raw("{", headers={"Content-Length": "999"}))
            if outcome in (Fault.SILENCE, Fault.STALL):
                self.hang()
            elif outcome is not Fault.HANG_UP:
                self.send(_render(outcome, gemini))

        def hang(self) -> None:
            chat.hanging.set()
            while not chat.closing.is_set():
                if select.select([self.connection], [], [], 0.02)[0]:
                    chat.abandoned.set()
                    return

        def send(self, reply: Raw) -> None:
            content = reply.body.encode()
            self.send_response(reply.status)
            for name, value in {"Content-Length": str(len(content)), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, format: str, *arguments: object) -> None:
            """Keep the test output quiet."""

    return Handler


def _turns(body: Mapping[str, Any], gemini: bool) -> list[Turn]:
    if not gemini:
        return [Turn(message["role"], message["content"]) for message in body["messages"]]
    roles = {"user": "user", "model": "assistant"}
    contents = [("system", body["systemInstruction"])] if "systemInstruction" in body else []
    contents += [(roles[content["role"]], content) for content in body["contents"]]
    return [
        Turn("tool", part["functionResponse"]["response"]["output"])
        if "functionResponse" in part
        else Turn(role, part.get("text", ""))
        for role, content in contents
        for part in content["parts"]
    ]


def _render(outcome: Outcome, gemini: bool) -> Raw:
    if isinstance(outcome, Raw):
        return outcome
    if isinstance(outcome, Failure):
        code = outcome.status if gemini else None
        error = {"code": code, "message": outcome.message, **outcome.fields}
        headers = {"Content-Type": "application/json"}
        if outcome.retry_after is not None:
            headers["Retry-After"] = outcome.retry_after
        return Raw(json.dumps({"error": error}), outcome.status, headers)
    if isinstance(outcome, Fault):
        blocked = {"promptFeedback": {"blockReason": "SAFETY"}}
        return Raw(json.dumps(blocked if gemini else _completion(None, "content_filter")))
    if isinstance(outcome, Calls):
        return Raw(json.dumps(_gemini_calls(outcome) if gemini else _completion_calls(outcome)))
    if isinstance(outcome, Truncated):
        outcome = Ended(outcome.text, "MAX_TOKENS" if gemini else "length")
    ended = Ended(outcome) if isinstance(outcome, str) else outcome
    render = _generated_content if gemini else _completion
    return Raw(json.dumps(render(ended.text, ended.reason, ended.input_tokens)))


def _completion(text: str | None, reason: str, input_tokens: int = INPUT_TOKENS) -> dict[str, Any]:
    message = {"role": "assistant", "content": text}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": MODEL,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": input_tokens, "completion_tokens": OUTPUT_TOKENS},
    }


def _completion_calls(outcome: Calls) -> dict[str, Any]:
    completion = _completion(None, "tool_calls")
    completion["choices"][0]["message"]["tool_calls"] = [
        {
            "id": f"call_{at}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": given if isinstance(given, str) else json.dumps(given),
            },
        }
        for at, (name, given) in enumerate(outcome.calls)
    ]
    return completion


def _generated_content(text: str, reason: str, input_tokens: int = INPUT_TOKENS) -> dict[str, Any]:
    content = {"role": "model", "parts": [{"text": text}]} if text else {"role": "model"}
    return {
        "candidates": [{"content": content, "finishReason": reason.upper()}],
        "usageMetadata": {
            "promptTokenCount": input_tokens,
            "candidatesTokenCount": OUTPUT_TOKENS - 5,
            "thoughtsTokenCount": 5,
        },
    }


def _gemini_calls(outcome: Calls) -> dict[str, Any]:
    generated = _generated_content("", "STOP")
    parts = [{"functionCall": {"name": name, "args": given}} for name, given in outcome.calls]
    parts[0]["thoughtSignature"] = SIGNATURE
    generated["candidates"][0]["content"]["parts"] = parts
    return generated

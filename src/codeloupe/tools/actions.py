"""The type of a read-only tool, and a parser for a model's tool calls, native or in text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from codeloupe.evidence import Excerpt
from codeloupe.llm.chat import Reply, ToolCall, ToolSpec
from codeloupe.llm.json_replies import loose_json

_LONGEST_ARGUMENT = 300
_LONGEST_PREAMBLE = 400  # a model may say what it is about to do
_NAME_KEYS = ("tool", "name", "action", "function", "tool_name")
_NOT_ARGUMENTS = (*_NAME_KEYS, "thought", "reason", "reasoning", "type", "id")
_INPUT_BELOW = re.compile(r"\s*(?:action )?(?:input|arguments?|query)\W*:(.*)", re.IGNORECASE)
_KEYWORD = re.compile(r"\b\w+\s*=\s*")


@dataclass(frozen=True)
class ToolResult:
    text: str
    """What the model is told, the most useful first, since the end may be cut."""
    excerpts: tuple[Excerpt, ...] = ()


@dataclass(frozen=True)
class Tool(ToolSpec):
    run: Callable[[str], ToolResult]


@dataclass(frozen=True)
class Action:
    tool: str
    argument: str
    call: ToolCall | None = None
    """The native call, unless it was written as text."""
    is_parallel: bool = False
    """Whether it came in the same reply as the action before."""

    def __str__(self) -> str:
        return f"{self.tool}: {self.argument}"

    @property
    def key(self) -> tuple[str, ...]:
        """Equal for calls that differ only in case or punctuation."""
        return (self.tool, *re.findall(r"\w+", self.argument.casefold()))


def requested_actions(reply: Reply, tools: Sequence[Tool]) -> tuple[Action, ...]:
    """Native calls, which may name no known tool, or else the calls in the text."""
    native = tuple(
        replace(_action(call.name, _flattened(call.arguments)), call=call, is_parallel=at > 0)
        for at, call in enumerate(reply.calls)
    )
    if native or not (first := read_action(reply.text, tools)):
        return native
    lines = filter(None, (read_action(line, tools) for line in reply.text.split("\n")))
    others = {line.key: line for line in lines if line.argument and line.key != first.key}
    return (first, *(replace(other, is_parallel=True) for other in others.values()))


def read_action(reply: str, tools: Sequence[Tool]) -> Action | None:
    """Read `tool: text`, `tool("text")` or any JSON that names a tool. None for anything else."""
    names = [tool.name for tool in tools]
    if not names:
        return None
    if "{" in reply[:_LONGEST_PREAMBLE] and (action := _from_json(loose_json(reply), names)):
        return action
    line = re.search(
        rf"^[\W\d]*(?:(?:action|tool|call)\W+)?({'|'.join(map(re.escape, names))})"
        r"""[`*"']*(?:[ \t]*[:(=]|[ \t]*$)(.*)""",
        reply,
        re.IGNORECASE | re.MULTILINE,
    )
    if not line or line.start() > _LONGEST_PREAMBLE:
        return None
    below = _INPUT_BELOW.match(reply, line.end())
    text = line[2].strip() or (below[1] if below else "")
    if line[0][: line.start(2) - line.start()].endswith("("):
        text = re.sub(r"""["']|,(?= )""", "", _KEYWORD.sub("", text.rstrip("`.").removesuffix(")")))
    return _action(line[1].lower(), text)


def _from_json(value: object, names: Sequence[str]) -> Action | None:
    if isinstance(value, list) and value:
        return _from_json(value[0], names)
    if not isinstance(value, Mapping):
        return None
    for name in names:
        if name in value:
            return _action(name, _flattened(value[name]))
        if any(value.get(key) == name for key in _NAME_KEYS):
            given = [part for key, part in value.items() if key not in _NOT_ARGUMENTS]
            return _action(name, _flattened(given))
    return next(filter(None, (_from_json(part, names) for part in value.values())), None)


def _flattened(value: object) -> str:
    if isinstance(value, str) and value.startswith("{"):  # arguments as a string of JSON
        value = loose_json(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list):
        return " ".join(map(_flattened, value))
    return "" if value is None else str(value)


def _action(tool: str, argument: str) -> Action:
    return Action(tool, " ".join(argument.split()).strip("`\"'<>* ")[:_LONGEST_ARGUMENT])

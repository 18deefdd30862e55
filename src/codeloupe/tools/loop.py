"""The bounded loop in which a model looks things up: plan, act, observe, decide."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import dropwhile

from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Excerpt
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import Message, RequestError, Usage
from codeloupe.llm.profile import ToolForm
from codeloupe.llm.tokens import count_messages
from codeloupe.tools.actions import Action, Tool, requested_actions

_SHORTEST_OBSERVATION = 120  # characters


@dataclass(frozen=True)
class Observation:
    action: Action
    text: str
    excerpts: tuple[Excerpt, ...] = ()
    gives: str = ""
    """What its tool gives. Empty if the call failed."""

    @property
    def topic(self) -> str:
        """The call without its tool's name, which would tempt a model that now has no tools."""
        return f"{self.action.argument} ({self.gives or 'failed'})"


@dataclass(frozen=True)
class LoopBudget:
    """The budget of one loop. Its time counts from when it is made."""

    rounds: int
    tokens: int
    seconds: float
    calls_a_round: int = 1
    """With more than one, the calls of one reply count as one round."""
    began: float = field(default_factory=time.monotonic)

    def calls_left(self, observations: Sequence[Observation]) -> int:
        """How many calls of the next reply may be run."""
        if self.calls_a_round == 1:
            return max(self.rounds - len(observations), 0)
        rounds = sum(not seen.action.is_parallel for seen in observations)
        return self.calls_a_round if rounds < self.rounds else 0

    def spent(self, observations: Sequence[Observation], usage: Usage) -> str:
        """Why no more may be looked up, or an empty string."""
        if not self.calls_left(observations):
            return "its rounds are used up"
        if usage.total >= self.tokens:
            return "its tokens are used up"
        return "its time is up" if time.monotonic() - self.began >= self.seconds else ""


def observe(
    actions: Sequence[Action],
    tools: Sequence[Tool],
    earlier: Sequence[Observation],
    loop_budget: LoopBudget,
) -> list[Observation]:
    """Run the calls of one reply, as far as rounds are left. Nothing is run if all are repeats."""
    if {action.key for action in actions} <= {seen.action.key for seen in earlier}:
        return []
    return [_run(action, tools) for action in actions[: loop_budget.calls_left(earlier)]]


def _run(action: Action, tools: Sequence[Tool]) -> Observation:
    """A refusal is an observation too, from which the model can correct its call."""
    if (tool := next((tool for tool in tools if tool.name == action.tool), None)) is None:
        return Observation(action, "There is no such tool.")
    try:
        found = tool.run(action.argument)
    except CodeloupeError as error:
        return Observation(action, str(error))
    return Observation(action, found.text, found.excerpts, tool.gives)


def system_message(text: str, tools: Sequence[Tool], form: ToolForm) -> Message:
    return Message("system", text, tools=tuple(tools) if form.is_declared else ())


def tool_turns(results: Sequence[tuple[Action, str]]) -> list[Message]:
    """Native calls and their results as messages. Calls that came together stay together."""
    messages: list[Message] = []
    for action, text in results:
        assert action.call
        if not action.is_parallel:
            turn = len(messages)
            messages.append(Message("assistant", ""))
        messages[turn] = replace(messages[turn], calls=(*messages[turn].calls, action.call))
        messages.append(Message("tool", text, result_of=action.call))
    return messages


def explore(
    assistant: Assistant, goal: str, tools: Sequence[Tool], loop_budget: LoopBudget
) -> tuple[Observation, ...]:
    """Let the model call tools until it is content, a cap is reached or a request fails.

    Raises ModelError only where no other request could succeed either.
    """
    observations: list[Observation] = []
    before, render = assistant.usage, assistant.prompts.render

    def prompt(limit: int) -> list[Message] | None:
        form = assistant.tool_form
        system = system_message(render("look_system", tools=tools, form=form), tools, form)
        shown: list[Observation] | None = observations
        while shown is not None:
            native = [seen for seen in shown if seen.action.call and form.is_declared]
            written = [seen for seen in shown if seen not in native]
            messages = [
                system,
                Message("user", render("look_request", goal=goal, observations=written)),
                *tool_turns([(o.action, render("look_result", observation=o)) for o in native]),
            ]
            if count_messages(messages) <= limit:
                return messages
            shown = compacted(shown)
        return None

    with suppress(RequestError):
        while not loop_budget.spent(observations, assistant.usage - before):
            actions = requested_actions(assistant.complete(prompt), tools)
            if not (seen := observe(actions, tools, observations, loop_budget)):
                break
            observations += seen
    return tuple(observations)


def compacted(observations: Sequence[Observation]) -> list[Observation] | None:
    """Halve the longest one, or drop the oldest turn once all are short. None if none is left."""
    if not observations:
        return None
    longest = max(observations, key=lambda observation: len(observation.text))
    if len(longest.text) <= _SHORTEST_OBSERVATION:
        return list(dropwhile(lambda seen: seen.action.is_parallel, observations[1:]))
    half = longest.text[: len(longest.text) // 2]
    shorter = replace(longest, text=(half.rpartition("\n")[0] or half) + "\n…")
    return [shorter if observation is longest else observation for observation in observations]

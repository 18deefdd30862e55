"""The bounded loop in which a model looks things up: plan, act, observe, decide."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Excerpt
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import Message, Usage
from codeloupe.llm.tokens import count_messages
from codeloupe.toolbox.actions import Action, Tool, read_action

_SHORTEST_OBSERVATION = 120  # characters


@dataclass(frozen=True)
class Observation:
    action: Action
    text: str
    excerpts: tuple[Excerpt, ...] = ()


@dataclass(frozen=True)
class Allowance:
    """The caps on one loop. Its time counts from when it is made."""

    rounds: int
    tokens: int
    seconds: float
    began: float = field(default_factory=time.monotonic)

    def spent(self, observations: Sequence[Observation], usage: Usage) -> str:
        """Why no more may be looked up, or an empty string."""
        if len(observations) >= self.rounds:
            return "its rounds are used up"
        if usage.total >= self.tokens:
            return "its tokens are used up"
        return "its time is up" if time.monotonic() - self.began >= self.seconds else ""


def is_repeat(action: Action, observations: Sequence[Observation]) -> bool:
    return any(observation.action.key == action.key for observation in observations)


def observe(action: Action, tools: Sequence[Tool]) -> Observation:
    """Run a tool. A refusal is an observation too, from which the model can correct its call."""
    tool = next(tool for tool in tools if tool.name == action.tool)
    try:
        found = tool.run(action.argument)
    except CodeloupeError as error:
        return Observation(action, str(error))
    return Observation(action, found.text, found.excerpts)


def explore(
    assistant: Assistant, goal: str, tools: Sequence[Tool], allowance: Allowance
) -> tuple[Observation, ...]:
    """Let the model call tools until it is content or a cap is reached. Raises ModelError."""
    observations: list[Observation] = []
    before = assistant.usage

    def prompt(limit: int) -> list[Message] | None:
        system = Message("system", assistant.prompts.render("look_system", tools=tools))
        shown: list[Observation] | None = observations
        while shown is not None:
            request = assistant.prompts.render("look_request", goal=goal, observations=shown)
            if count_messages(messages := [system, Message("user", request)]) <= limit:
                return messages
            shown = compacted(shown)
        return None

    while not allowance.spent(observations, assistant.usage - before):
        action = read_action(assistant.complete(prompt).text, tools)
        if action is None or is_repeat(action, observations):
            break
        observations.append(observe(action, tools))
    return tuple(observations)


def compacted(observations: Sequence[Observation]) -> list[Observation] | None:
    """Halve the longest one, or drop the oldest once all are short. None if none is left."""
    if not observations:
        return None
    longest = max(observations, key=lambda observation: len(observation.text))
    if len(longest.text) <= _SHORTEST_OBSERVATION:
        return list(observations[1:])
    half = longest.text[: len(longest.text) // 2]
    shorter = replace(longest, text=(half.rpartition("\n")[0] or half) + "\n…")
    return [shorter if observation is longest else observation for observation in observations]

"""The model for each task, and the running total of tokens."""

import functools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from codeloupe.errors import StorageError
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.budgets import SMALL, budget_for
from codeloupe.llm.chat import Usage
from codeloupe.llm.profile import ServerProfile
from codeloupe.llm.prompts import Prompts
from codeloupe.llm.providers import connect
from codeloupe.llm.request_log import RequestLog, SentRequest
from codeloupe.settings import Settings
from codeloupe.storage import token_usage
from codeloupe.storage.catalog import Catalog
from codeloupe.storage.database import Database


class Task(StrEnum):
    ANSWER = "answer"
    MAP = "map"
    PLAN = "plan"
    JUDGE = "judge"


@dataclass(frozen=True)
class TokenTotal:
    model: str
    task: Task
    requests: int
    usage: Usage


def for_task(settings: Settings, task: Task) -> Settings:
    """The settings with the task's own model and temperature, where it has them."""
    own = {field: getattr(settings, f"{task}_{field}") for field in ("model", "temperature")}
    return settings.model_copy(update={k: v for k, v in own.items() if v not in ("", None)})


class Models:
    def __init__(self, database: Database, settings: Callable[[], Settings]) -> None:
        self._database = database
        self._settings = settings
        self._log = RequestLog(Catalog(database))
        self._learned: tuple[Settings | None, dict[str, ServerProfile]] = None, {}

    def assistant(self, task: Task) -> Assistant | None:
        """None if no provider is chosen. Raises ModelError if its settings are unusable."""
        current, (learned_under, profiles) = self._settings(), self._learned
        if current is not learned_under:  # Settings was saved, perhaps after the server changed
            self._learned = _, profiles = current, {}
        settings = for_task(current, task)
        if (model := connect(settings, self._log.record, profiles)) is None:
            return None
        count = functools.partial(self._count, model.name, task)
        prompts = Prompts(settings.prompts)
        # The other tasks make many requests a minute, so they stay small.
        usual = budget_for(model.profile.tokens_a_minute) if task is Task.ANSWER else SMALL
        prompt, answer = settings.prompt_tokens, settings.answer_tokens
        return Assistant(model, prompts, prompt or usual.prompt, answer or usual.answer, count)

    def last_request(self) -> SentRequest | None:
        """What this process last sent to a model, after masking."""
        return self._log.last()

    def totals(self) -> list[TokenTotal]:
        return [
            TokenTotal(r.model, Task(r.task), r.requests, Usage(r.input_tokens, r.output_tokens))
            for r in token_usage.totals(self._database)
        ]

    def _count(self, model: str, task: Task, usage: Usage) -> None:
        """A reply that is paid for is not thrown away because its count cannot be stored."""
        with suppress(StorageError):
            token_usage.add_request(
                self._database, model, task, usage.input_tokens, usage.output_tokens
            )

"""The settings, the language model in use and the health checks."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from codeloupe.app.application import Application
from codeloupe.app.health import Health, HealthCheck, check_health
from codeloupe.llm.chat import ModelError
from codeloupe.llm.endpoint import DEFAULT_MODELS, PROVIDER_NAMES
from codeloupe.llm.models import Task, TokenTotal
from codeloupe.llm.providers import check_connection, destination
from codeloupe.llm.request_log import SentRequest
from codeloupe.settings import Provider, Settings, load_settings
from codeloupe.text.masking import MASK

__all__ = [
    "DEFAULT_MODELS",
    "MASK",
    "PROVIDER_NAMES",
    "Configuration",
    "Health",
    "HealthCheck",
    "ModelError",
    "SentRequest",
    "Task",
    "TokenTotal",
]

Changes = Mapping[str, object]
"""New values by field of `Settings`, such as `{"max_pages": 500}`."""


class Configuration:
    def __init__(self, app: Application) -> None:
        self._app = app

    @property
    def home(self) -> Path:
        """The folder that holds the settings and everything that is stored."""
        return self._app.store.home

    def settings(self, changes: Changes | None = None) -> Settings:
        """The settings in force, or what they would be with `changes`, which are not saved."""
        return self._app.settings() if changes is None else load_settings(self.home, changes)

    def save(self, changes: Changes) -> None:
        """Save changed settings in the home folder, and use them from now on."""
        self._app.change_settings(changes)

    def has_model(self) -> bool:
        """Whether a language model is chosen."""
        return self.settings().provider is not Provider.NONE

    def destination(self, changes: Changes | None = None) -> str:
        """A sentence that says where questions and excerpts are sent."""
        return destination(self.settings(changes))

    def check_connection(self, changes: Changes | None = None) -> str:
        """Send the model one tiny request. Returns a sentence, or raises what went wrong."""
        return check_connection(self.settings(changes))

    def usage(self) -> list[TokenTotal]:
        """The requests and tokens used so far, by model and task."""
        return self._app.models.totals()

    def last_request(self) -> SentRequest | None:
        """What this process last sent to a model, until a source changes."""
        return self._app.models.last_request()

    def health(self) -> Iterator[HealthCheck]:
        """Check the disk, the programs, the models and each index. Nothing is downloaded."""
        return check_health(self._app)

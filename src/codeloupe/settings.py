"""Settings, from the environment and the home folder's `.env`."""

import os
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Literal

import dotenv
import platformdirs
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from codeloupe.errors import CodeloupeError, StorageError

PREFIX = "CODELOUPE_"


class Provider(StrEnum):
    NONE = "none"
    GROQ = "groq"
    GEMINI = "gemini"
    OPENAI = "openai"


class Settings(BaseSettings):
    """Every setting. `docs/settings.md` describes each."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        env_file_encoding="utf-8-sig",
        extra="ignore",
        frozen=True,
    )

    provider: Provider = Provider.NONE
    model: str = ""
    base_url: str = ""
    groq_api_key: SecretStr | None = Field(None, validation_alias="GROQ_API_KEY")
    gemini_api_key: SecretStr | None = Field(None, validation_alias="GEMINI_API_KEY")
    openai_api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    runtime: Literal["langgraph", "sequential"] = "langgraph"
    prompt_tokens: PositiveInt = 4500
    answer_tokens: PositiveInt = 1500
    model_seconds: PositiveFloat = 300

    embeddings: bool = True
    ocr: bool = False

    max_text_mb: PositiveFloat = 10
    max_document_mb: PositiveFloat = 200
    max_pages: PositiveInt = 5000
    max_unzipped_mb: PositiveFloat = 1000
    max_files: PositiveInt = 200_000
    max_question_characters: PositiveInt = 100_000
    parse_seconds: PositiveFloat = 20
    document_seconds: PositiveFloat = 900
    search_seconds: PositiveFloat = 10
    clone_seconds: PositiveFloat = 600

    def key_for(self, provider: Provider) -> str:
        """Return the provider's API key, or an empty string."""
        key: SecretStr | None = getattr(self, f"{provider}_api_key", None)
        return key.get_secret_value() if key else ""

    @property
    def unused_keys(self) -> tuple[Provider, ...]:
        """The providers that have a key while none is chosen."""
        if self.provider is not Provider.NONE:
            return ()
        return tuple(provider for provider in Provider if self.key_for(provider))


def variable(field: str) -> str:
    """Return the environment variable that sets a field."""
    return field.upper() if field.endswith("_api_key") else PREFIX + field.upper()


def default_home() -> Path:
    chosen = os.environ.get(f"{PREFIX}HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("codeloupe", appauthor=False)


def load_settings(home: Path) -> Settings:
    """Read the settings. The working folder's `.env` may be a stranger's, so it is never read."""
    try:
        return Settings(_env_file=home / ".env")
    except ValidationError as error:
        problems = "; ".join(f"{variable(str(e['loc'][0]))}: {e['msg']}" for e in error.errors())
        raise CodeloupeError(
            f"A setting is not valid. {problems}. Fix it in the environment or in {home / '.env'}."
        ) from None


def save_settings(home: Path, values: Mapping[str, str]) -> None:
    """Write fields to the home folder's `.env`, which only its owner can read."""
    file = home / ".env"
    try:
        file.touch(mode=0o600)
        for field, value in values.items():
            dotenv.set_key(file, variable(field), value)
    except OSError as error:
        raise StorageError(f"Cannot save the settings in {file}: {error.strerror}.") from error

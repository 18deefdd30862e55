"""Work out from the settings which model to call, where, and with which key."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

from codeloupe.llm.chat import ModelError
from codeloupe.settings import Provider, Settings, variable
from codeloupe.storage.loopback import is_loopback


class _Service(NamedTuple):
    name: str
    operator: str
    url: str
    """Always passed to the SDK, which would otherwise take an address from its own variables."""
    added_by_sdk: str
    """A pattern for the end of a pasted address that the SDK adds by itself."""
    default_model: str = ""


_SERVICES = {
    Provider.GROQ: _Service(
        name="Groq",
        operator="Groq",
        url="https://api.groq.com",
        added_by_sdk=r"(/openai)?/v1(/chat/completions)?$",
        default_model="openai/gpt-oss-120b",
    ),
    Provider.GEMINI: _Service(
        name="Gemini",
        operator="Google",
        url="https://generativelanguage.googleapis.com",
        added_by_sdk=r"/v1(beta)?$",
        default_model="gemini-3.5-flash-lite",
    ),
    Provider.OPENAI: _Service(  # compatible servers have no model in common
        name="OpenAI or compatible",
        operator="OpenAI",
        url="https://api.openai.com/v1",
        added_by_sdk=r"/chat/completions$",
    ),
}
PROVIDER_NAMES = {Provider.NONE: "No model"} | {p: s.name for p, s in _SERVICES.items()}
DEFAULT_MODELS = {Provider.NONE: ""} | {p: s.default_model for p, s in _SERVICES.items()}
_OPERATORS = {urlsplit(service.url).hostname: service.operator for service in _SERVICES.values()}
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    host: str  # With its port, and without credentials.
    operator: str | None
    is_local: bool
    is_encrypted: bool

    @property
    def may_use_proxy(self) -> bool:
        """A proxy from the environment must not carry off text meant for this computer."""
        return not self.is_local


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    address: Address
    model: str
    key: str = field(repr=False)
    seconds: float
    temperature: float

    @property
    def server(self) -> str:
        return self.address.operator or self.address.host

    @property
    def key_variable(self) -> str:
        return variable(f"{self.provider}_api_key")

    @property
    def sdk_key(self) -> str:
        """The SDKs refuse an empty key, or look for another in the environment."""
        return self.key or "none"

    @property
    def connect_seconds(self) -> float:
        return min(self.seconds, _CONNECT_SECONDS)


def resolve_address(settings: Settings) -> Address:
    service = _SERVICES[settings.provider]
    parts = _split(settings.base_url.strip() or service.url)
    path = re.sub(service.added_by_sdk, "", parts.path.rstrip("/"))
    if settings.provider is Provider.OPENAI and not parts.path.strip("/"):
        path = "/v1"
    hostname = parts.hostname or ""
    return Address(
        url=parts._replace(path=path).geturl(),
        host=parts.netloc.rpartition("@")[2],
        operator=_OPERATORS.get(hostname),
        is_local=is_loopback(hostname),
        is_encrypted=parts.scheme == "https",
    )


def resolve_endpoint(settings: Settings) -> Endpoint:
    """Raises ModelError, naming the setting, if one is missing or malformed."""
    endpoint = Endpoint(
        provider=settings.provider,
        address=resolve_address(settings),
        model=settings.model.strip() or DEFAULT_MODELS[settings.provider],
        key=settings.key_for(settings.provider).strip(),
        seconds=settings.model_seconds,
        temperature=settings.temperature,
    )
    if not endpoint.key and not settings.base_url.strip():
        raise ModelError(
            f"{endpoint.server} needs a key. Set {endpoint.key_variable}, or set "
            "CODELOUPE_BASE_URL to a server that needs none."
        )
    if not re.fullmatch(r"[ -~]*", endpoint.key):
        raise ModelError(
            f"{endpoint.key_variable} holds a character that no key has. Copy it again."
        )
    if not endpoint.model:
        raise ModelError(f"No model is chosen. Set CODELOUPE_MODEL to one on {endpoint.server}.")
    return endpoint


def _split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        (parts.hostname or "").encode("idna")
        if parts.hostname and parts.port != 0 and re.fullmatch(r"(?i)https?://[^\s?#\\]+", url):
            return parts
    except ValueError:
        pass
    # The value is not quoted, since it may hold a password.
    raise ModelError(
        "CODELOUPE_BASE_URL is not a usable address. Write it like http://localhost:11434/v1."
    )

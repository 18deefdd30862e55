"""Choose the model that the settings name, and say where it sends text."""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

from codeloupe.jobs import check_cancelled
from codeloupe.llm.cancellation import run_cancellable
from codeloupe.llm.chat import Message, ModelError, Reply
from codeloupe.llm.endpoint import (
    Endpoint,
    resolve_address,
    resolve_endpoint,
)
from codeloupe.llm.failures import NoRoomToAnswerError
from codeloupe.llm.profile import ServerProfile, ToolForm
from codeloupe.llm.request import Request
from codeloupe.llm.retries import RetryingModel, Send
from codeloupe.settings import Provider, Settings

_SENT = "Your question, recent turns of the conversation and excerpts of your sources"
_GEMINI_FREE_TIER = 250_000  # tokens a minute; its replies do not say


def connect(
    settings: Settings,
    on_send: Callable[[Endpoint, Request], None] | None = None,
    profiles: dict[str, ServerProfile] | None = None,
) -> RetryingModel | None:
    """Return the chosen model, or None if there is none. This sends nothing.

    Each request opens and closes its own client, so the model needs no closing. What is learned
    about it is kept in `profiles`, by its name.
    """
    if settings.provider is Provider.NONE:
        return None

    def send(endpoint: Endpoint, request: Request) -> Reply:
        check_cancelled()
        if on_send:
            on_send(endpoint, request)
        return run_cancellable(lambda: _send(endpoint, request))

    endpoint = resolve_endpoint(settings)
    is_hosted = endpoint.provider is not Provider.OPENAI or endpoint.address.operator
    profile = (
        ServerProfile(ToolForm.NATIVE, may_cut_prompts=False) if is_hosted else ServerProfile()
    )
    if endpoint.provider is Provider.GEMINI and endpoint.address.operator:
        profile.tokens_a_minute = _GEMINI_FREE_TIER
    if profiles is not None:
        profile = profiles.setdefault(endpoint.model, profile)
    return RetryingModel(endpoint, send, profile)


def destination(settings: Settings, sent: str = _SENT) -> str:
    """Say in plain words where questions and excerpts go."""
    if settings.provider is Provider.NONE:
        return "No model is chosen, so your questions and sources are sent nowhere."
    try:
        address = resolve_address(settings)
    except ModelError:
        return "Nothing is sent, because CODELOUPE_BASE_URL is not a usable address."
    if address.is_local:
        return f"{sent} go only to the server on this computer at {address.host}."
    recipient = f"{address.operator} ({address.host})" if address.operator else address.host
    warning = "" if address.is_encrypted else " That connection is not encrypted."
    return f"{sent} are sent to {recipient}.{warning}"


def check_connection(settings: Settings) -> str:
    """Send one tiny request. Return a sentence if it works, else raise ModelError."""
    model = connect(settings)
    if model is None:
        names = ", ".join(provider for provider in Provider if provider is not Provider.NONE)
        raise ModelError(f"No provider is chosen. Set CODELOUPE_PROVIDER to one of: {names}.")
    # A reasoning model spends these few tokens on thinking, which shows just as well that it runs.
    with suppress(NoRoomToAnswerError):
        model.complete([Message("user", "Reply with the word OK.")], max_tokens=16)
    return f"Connected: {model.name} answered."


def _send(endpoint: Endpoint, request: Request) -> Reply:
    # An SDK takes up to a second to import, so it waits for its first request.
    send: Send = import_module(f"codeloupe.llm.{endpoint.provider}_api").send
    try:
        return send(endpoint, request)
    except (ImportError, OSError, ValueError) as error:
        # A client cannot be built with a SOCKS or malformed proxy, or a missing certificate file.
        raise ModelError(
            f"Cannot prepare a request to {endpoint.server} ({type(error).__name__}). "
            "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from None

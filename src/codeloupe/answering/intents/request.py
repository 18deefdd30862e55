"""A question as it was read, and the request that an intent makes of it."""

from collections.abc import Callable
from dataclasses import dataclass

from codeloupe.answering.model import Intent
from codeloupe.answering.understanding.classifier import Reading
from codeloupe.text.tokens import words


@dataclass(frozen=True)
class Question:
    text: str
    """With typing errors mended, and references to the conversation filled in."""
    reading: Reading
    typed: str = ""
    sources: tuple[str, ...] = ()
    """The names of the sources in scope."""
    subject: str = ""
    """The last answer's subject, if it was filled into the text."""
    is_defined: Callable[[str], bool] = lambda name: False
    """Whether the code in scope has a definition of that name."""

    @property
    def named_source(self) -> str:
        said = f" {' '.join(words(self.text.casefold()))} "
        named = (n for n in self.sources if f" {' '.join(words(n.casefold()))} " in said)
        return max(named, key=len, default="")


@dataclass(frozen=True)
class Request:
    """A classified question."""

    intent: Intent
    resolved: str
    """The question with references to the conversation filled in."""
    sides: tuple[str, ...] = ()
    """The things that a comparison is of."""
    aspects: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    """The names that a question about calls is about."""
    source: str = ""
    """The source that it names, if any."""
    used_name: str = ""
    """The name whose mentions are listed if nothing calls it."""
    parts: tuple[str, ...] = ()
    """Its questions, if it has several."""
    subject: str = ""
    """The earlier subject that this question carries on."""

"""The Markdown of a plan's documents."""

import re
from collections.abc import Iterable

from codeloupe.verification.markup import escaped_line

_ACTIVE = re.compile(r"(?<=!)\[|(?<=\])[(:]|<(?=[A-Za-z/!?])|[`\\]|(?<!\w)_(?=_)")


def inert(text: str) -> str:
    """One line that keeps its code spans, and can be no image, link or HTML."""
    return escaped_line(text, _ACTIVE)


def section(title: str, *parts: str, level: int = 2) -> str:
    """Nothing, if there is nothing to put under the title."""
    return "\n\n".join([f"{'#' * level} {title}", *filter(None, parts)]) if any(parts) else ""


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)

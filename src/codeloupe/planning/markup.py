"""Markdown in which a source's or a model's text stays text."""

import re
from collections.abc import Iterable

from codeloupe.grounding.sentences import CODE_SPAN

_ACTIVE = re.compile(r"(?<=!)\[|(?<=\])[(:]|<(?=[A-Za-z/!?])|[`\\]|(?<!\w)_(?=_)")


def inert(text: str) -> str:
    """One line that keeps its code spans, and can be no image, link or HTML."""
    pieces = CODE_SPAN.split(" ".join(text.split()))
    prose = [_ACTIVE.sub(r"\\\g<0>", piece) for piece in pieces[::3]]
    spans = [f"{tick}{code}{tick}" for tick, code in zip(pieces[1::3], pieces[2::3], strict=True)]
    return "".join(before + span for before, span in zip(prose, [*spans, ""], strict=True))


def block(text: str, language: str = "text") -> str:
    fence = "```" + "`" * max((len(run) - 2 for run in re.findall("`{3,}", text)), default=0)
    return f"{fence}{language}\n{text}\n{fence}"


def section(title: str, *parts: str, level: int = 2) -> str:
    """Nothing, if there is nothing to put under the title."""
    return "\n\n".join([f"{'#' * level} {title}", *filter(None, parts)]) if any(parts) else ""


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)

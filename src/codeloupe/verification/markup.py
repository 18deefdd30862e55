"""Markdown in which a source's or a model's text stays text."""

import re

from codeloupe.text.markdown import CODE_SPAN


def code_block(text: str, language: str = "text") -> str:
    fence = "```" + "`" * max((len(run) - 2 for run in re.findall("`{3,}", text)), default=0)
    return f"{fence}{language}\n{text}\n{fence}"


def escaped_line(text: str, active: re.Pattern[str]) -> str:
    """One line that keeps its code spans, with a backslash before what is `active` elsewhere."""
    pieces = CODE_SPAN.split(" ".join(text.split()))
    prose = [active.sub(r"\\\g<0>", piece) for piece in pieces[::3]]
    spans = [f"{tick}{code}{tick}" for tick, code in zip(pieces[1::3], pieces[2::3], strict=True)]
    return "".join(before + span for before, span in zip(prose, [*spans, ""], strict=True))

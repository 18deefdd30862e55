"""Names a requirement that has no id of its own, by its section and a short title."""

import re
from pathlib import PurePosixPath
from textwrap import shorten

from codeloupe.evidence import Excerpt
from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.requirements.model import without_labels
from codeloupe.text.markdown import one_line

_UP_TO_THE_VERB = re.compile(r"^.{0,80}?\b(?:shall|must|should|will|may):? (?!be |not be )", re.I)
_LONGEST_SECTION, _LONGEST_TITLE = 32, 40


def section_name(place: Excerpt) -> str:
    """The nearest heading. Without one, the name of the file."""
    title = one_line(place.heading.rpartition(HEADING_SEPARATOR)[2])
    return _shortened(title or PurePosixPath(place.path).stem, _LONGEST_SECTION)


def short_title(text: str) -> str:
    """What is asked for. The subject is left out, since most requirements share it."""
    text = one_line(without_labels(text))
    return _shortened(_UP_TO_THE_VERB.sub("", text) or text, _LONGEST_TITLE)


def _shortened(text: str, most: int) -> str:
    text = text.strip(" .,:;")
    short = shorten(text, most, placeholder="…")
    return short if short != "…" else f"{text[: most - 1]}…"

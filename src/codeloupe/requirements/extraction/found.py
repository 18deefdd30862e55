"""A requirement as it is first found, before it has an id, a category or flags."""

from typing import NamedTuple

from codeloupe.requirements.extraction.words import Words
from codeloupe.requirements.model import Level


class Found(NamedTuple):
    words: Words
    level: Level
    heading: str
    own_id: str = ""
    lead_in: str = ""
    topic: str = ""
    """A run-in title, or a table's word for its kind: a hint at the category."""
    section: str = ""
    in_deal: bool = False
    """Whether its document has a supplier. If not, a section on prices is about a feature."""

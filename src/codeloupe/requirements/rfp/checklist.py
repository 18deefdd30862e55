"""What a bidder has to send, and how."""

import re
from collections.abc import Iterable

from codeloupe.requirements.model import Category, Level, Requirement
from codeloupe.requirements.rfp.model import Checklist

_ASKS_FOR_CONTENT = re.compile(
    r"\b(?:includes?|provide|describe|contain|consist of|composed of|attach|complete|set forth"
    r"|identify|demonstrate|explain|address|list|is required on|submit (?:an?|the|two|three))\b",
    re.IGNORECASE,
)


def checklist(requirements: Iterable[Requirement]) -> Checklist:
    asked = [
        requirement
        for requirement in requirements
        if requirement.category is Category.SUBMISSION
        if requirement.level is not Level.MAY and not requirement.repeats
    ]
    return Checklist(
        tuple(item for item in asked if _ASKS_FOR_CONTENT.search(item.statement)),
        tuple(item for item in asked if not _ASKS_FOR_CONTENT.search(item.statement)),
    )

"""The submission checklist: what a bidder has to send, and how."""

import re
from collections.abc import Iterable

from codeloupe.reading.model import HEADING_SEPARATOR
from codeloupe.requirements.model import Category, Level, Requirement
from codeloupe.requirements.rfp.model import Checklist
from codeloupe.text.patterns import any_of, either

_CONTENT = either(
    r"includes? provide describe contain consist_of composed_of attach complete set_(?:forth|out) "
    r"identify demonstrate explain address list state show outline detail make_clear sign "
    r"emphasi[sz]ed accompanied_by submit_(?:an?|the|two|three|hours)"
)
_ASKS_FOR_CONTENT = re.compile(
    rf"(?:^|\b(?:shall|must|should|will|to|please) (?:(?!not )\w+,? ){{0,2}}){_CONTENT}\b"
    r"|\b(?:is|are) required (?:on|in|with)\b",
    re.IGNORECASE,
)
_OF_QUESTIONS = any_of("questions? [ie]nquir(?:y|ies)")


def checklist(requirements: Iterable[Requirement]) -> Checklist:
    asked = [
        requirement
        for requirement in requirements
        if requirement.category is Category.SUBMISSION
        if requirement.level is not Level.MAY and not requirement.repeats
    ]
    return Checklist(
        tuple(item for item in asked if _is_content(item)),
        tuple(item for item in asked if not _is_content(item)),
    )


def _is_content(item: Requirement) -> bool:
    """How to ask a question is a rule, though it says "provide"."""
    title = item.heading.rpartition(HEADING_SEPARATOR)[2]
    is_about_asking = _OF_QUESTIONS.search(title) and _OF_QUESTIONS.search(item.statement)
    return not is_about_asking and _ASKS_FOR_CONTENT.search(item.statement) is not None

"""A requirement, as its document words it."""

from dataclasses import dataclass
from enum import StrEnum

from codeloupe.evidence import Excerpt


class Level(StrEnum):
    MUST = "must"
    SHOULD = "should"
    MAY = "may"


class Category(StrEnum):
    FUNCTIONAL = "functional"
    SECURITY = "security"
    PERFORMANCE = "performance"
    ACCESSIBILITY = "accessibility"
    OPERATIONS = "operations"
    COMPLIANCE = "compliance"
    DELIVERY = "delivery"
    STAFFING = "staffing"
    COMMERCIAL = "commercial"
    SUBMISSION = "submission"

    @property
    def code_can_meet(self) -> bool:
        return self not in (self.DELIVERY, self.STAFFING, self.COMMERCIAL, self.SUBMISSION)


@dataclass(frozen=True, kw_only=True)
class Requirement(Excerpt):
    """`text` is the document's exact words, and `heading` its section."""

    id: str
    """Unique in its source: the document's own id where it has one."""
    level: Level
    category: Category
    own_id: str = ""
    lead_in: str = ""
    """The words that introduce a list item, without which it is not a whole sentence."""
    vague: tuple[str, ...] = ()
    """The words in it that nobody could test."""
    repeats: str = ""
    """The id of an earlier requirement that says the same."""

    @property
    def statement(self) -> str:
        return f"{self.lead_in} {self.text}".strip()

"""What became of each path when a generation was built."""

from dataclasses import dataclass
from typing import NamedTuple

from codeloupe.errors import PDF_NEEDS_PASSWORD, PDF_WRONG_PASSWORD, ZIP_NEEDS_PASSWORD


@dataclass(frozen=True)
class Skipped:
    """A file or folder that was left out, or part of a file that was not read."""

    path: str
    reason: str
    overridable: bool = False
    """Whether a filter chose this, so that the user can choose otherwise."""

    @property
    def needs_password(self) -> bool:
        """Whether an update with the right password would read it."""
        return self.reason in (PDF_NEEDS_PASSWORD, PDF_WRONG_PASSWORD, ZIP_NEEDS_PASSWORD)


class Entry(NamedTuple):
    path: str
    stamp: str
    """Changes whenever the file does. Empty where the file must be looked at again."""
    content: str
    """The key of its content: SHA-256, then how it is read. Empty if it never reached a reader."""
    reason: str = ""
    """Why it is not indexed."""
    overridable: bool = False

    @property
    def digest(self) -> str:
        return self.content.partition(":")[0]

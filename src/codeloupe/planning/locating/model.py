"""What locating returns."""

from dataclasses import dataclass

from codeloupe.evidence import Symbol


@dataclass(frozen=True, kw_only=True)
class Location:
    """A file that a request would probably change."""

    source: str
    path: str
    symbols: tuple[Symbol, ...]
    """The few definitions in it that are most likely to change, best first."""
    reason: str
    """The evidence, in plain text that may quote the request."""
    score: float
    """Orders the locations of one request. It is not a probability."""


@dataclass(frozen=True)
class Clue:
    """One piece of evidence for a file, which is given by its number in the generation."""

    file: int
    strength: float
    """From 0 to 1."""
    reason: str
    symbol: Symbol | None = None
    address: str = ""
    """The path or module name by which the request points at the file."""

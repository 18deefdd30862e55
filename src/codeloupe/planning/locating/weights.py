"""What each signal is worth. `benchmarks/locating.py` measures what each adds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """A signal gives each file from 0 to 1, and a file's score is their weighted sum."""

    passage: float = 1.1
    """BM25 on the file's best passage."""
    file: float = 1.0
    """BM25 on the whole file."""
    path: float = 0.6
    """BM25 on its path: people name files after what they do."""
    heading: float = 0.5
    """BM25 on the names that its best passage defines."""

    mention: float = 1.0
    """The request gives its path, or links to it."""
    message: float = 0.8
    """It builds a message that the request quotes."""
    name: float = 0.5
    """It defines an identifier in the request, or is a module named there."""
    frame: float = 0.4
    """A stack trace passes through it. Less than one would think: errors surface downstream."""
    pasted: float = 0.3
    """The request holds lines of it."""

    table: float = 2.0
    """It defines the table that the request would add a column to."""
    endpoint: float = 0.3
    """It handles an endpoint whose path the request's title names."""

    callee: float = 0.7
    """What the request names calls into it: people name the public API, not its helpers."""
    tests: float = 0.5
    """It is named like the tests that match. Tests often use the same words as users."""
    used: float = 0.4
    """Many files call into it. This only orders files that have other evidence."""

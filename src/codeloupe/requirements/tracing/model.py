"""What a trace returns."""

from dataclasses import dataclass
from enum import StrEnum

from codeloupe.evidence import Excerpt
from codeloupe.graph.model import MODULE_NAME, qualified_name
from codeloupe.requirements.model import Requirement
from codeloupe.verification.model import Sentence


class Verdict(StrEnum):
    EVIDENCE = "evidence"
    PARTIAL = "partial"
    NONE = "none"


@dataclass(frozen=True, kw_only=True)
class Link(Excerpt):
    """Code that bears on a requirement."""

    symbol: str
    """The id of its definition, or `path::<module>` for code that is in none."""

    @property
    def name(self) -> str:
        """The qualified name of its definition, or the path for top-level code."""
        name = qualified_name(self.symbol)
        return self.path if name == MODULE_NAME else name


@dataclass(frozen=True, kw_only=True)
class TraceRow:
    """With no `judged_by`, the verdict is a lead for a person to check."""

    text: str
    requirement: Requirement | None = None
    verdict: Verdict = Verdict.NONE
    reason: str
    evidence: tuple[Link, ...] = ()
    """Best first. There is none when the verdict is "none"."""
    candidates: tuple[Link, ...] = ()
    """The nearest code, whatever the verdict. It is what a model judges."""
    tests: tuple[str, ...] = ()
    """The ids of tests that reach the evidence through the call graph, up to ten."""
    missing_terms: tuple[str, ...] = ()
    """Its distinctive words that no code has. Comments, documentation and tests do not count."""
    missing_numbers: tuple[str, ...] = ()
    """Its numbers that are neither in the nearest code nor in a constant which that code uses."""
    mentions: tuple[Excerpt, ...] = ()
    """Lines that speak of a missing term without implementing it."""
    set_apart: bool = False
    """It is not for code to meet, as with staffing or price."""
    judged_by: str = ""
    reasoning: tuple[Sentence, ...] = ()
    """The model's sentences that the verifier did not reject. Most are unconfirmed."""

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(link.symbol for link in self.evidence))


@dataclass(frozen=True)
class JudgingState:
    """The progress or outcome of a language model's run over the rows of a matrix."""

    done: int
    total: int
    is_running: bool
    resumes_at: float
    """While it waits out a rate limit: when it goes on, in seconds since the epoch. Else 0."""
    error: str
    """Why it ended early, unless it was stopped on request."""

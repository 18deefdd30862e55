"""Golden sets, and what evaluating one returns."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from codeloupe.answering.model import Answer
from codeloupe.evidence import Place


@dataclass(frozen=True, kw_only=True)
class Question:
    text: str
    expected: tuple[str, ...] = ()
    """Where the answer is, written as citations or as symbol ids."""
    unanswerable: bool = False
    """The sources do not hold the answer, so the right one is to decline."""
    reference: str = ""
    ignore: tuple[str, ...] = ()
    """Patterns of files that nobody labelled. Their passages neither gain nor lose."""
    origin: str = ""
    """Who labelled it, such as "generated" or "model-labelled"."""

    @property
    def key(self) -> str:
        """What makes it the same question in another run."""
        return " ".join(self.text.casefold().split())


@dataclass(frozen=True)
class GoldenSet:
    name: str
    questions: tuple[Question, ...]
    notices: tuple[str, ...] = ()
    """What its file held that was not read."""

    @property
    def origins(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(q.origin for q in self.questions if q.origin))


@dataclass(frozen=True, kw_only=True)
class Scores:
    """Each is from 0 to 1, or None where it does not apply. `docs/evaluation.md` defines them."""

    precision_at_3: float | None = None
    ndcg_at_10: float | None = None
    context_precision: float | None = None
    context_recall: float | None = None
    faithfulness: float | None = None
    answer_relevancy: float | None = None
    reference_recall: float | None = None
    judged_faithfulness: float | None = None
    judged_relevancy: float | None = None
    judged_correctness: float | None = None


@dataclass(frozen=True, kw_only=True)
class Metrics(Scores):
    """The mean of each score over the cases that have it, and figures of the whole run."""

    passed_share: float | None = None
    declined_share: float | None = None
    median_seconds: float | None = None
    tokens: int = 0
    """Spent on answering. The judge's are counted apart."""


class Outcome(StrEnum):
    PASSED = "passed"
    MISSED = "missed"
    UNLABELLED = "unlabelled"
    """It was asked, but the set does not say where its answer is."""
    FAILED = "failed"
    """It could not be measured, so it has no scores."""


@dataclass(frozen=True)
class Retrieved:
    place: Place
    is_expected: bool


@dataclass(frozen=True, kw_only=True)
class Case:
    question: Question
    outcome: Outcome
    reason: str = ""
    """Why it missed or failed."""
    scores: Scores = field(default_factory=Scores)
    retrieved: tuple[Retrieved, ...] = ()
    answer: Answer | None = None
    seconds: float = 0
    judgement: str = ""
    """What the judge said, or why it did not judge."""
    unjudged: bool = False


@dataclass(frozen=True, kw_only=True)
class Summary:
    id: str
    golden: str
    origins: tuple[str, ...]
    sources: tuple[str, ...]
    started_at: datetime
    model: str
    """The model that answered. Empty when the answers are quotations."""
    judge: str
    judge_tokens: int
    setup: tuple[str, ...]
    """The indexes and settings that the figures depend on, to tell two runs apart."""
    metrics: Metrics
    questions: int
    failed: int
    """How many cases could not be measured. They are in no mean."""
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Run(Summary):
    cases: tuple[Case, ...]


class JobStatus(StrEnum):
    PROCESSING = "processing"
    READY = "ready"
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True)
class EvaluationJob:
    id: str
    golden: str
    sources: tuple[str, ...]
    status: JobStatus = JobStatus.PROCESSING
    done: int = 0
    total: int = 0
    resumes_at: float = 0
    """While it waits for a rate limit to clear: the time, in seconds since the epoch."""
    run: Run | None = None
    error: str = ""

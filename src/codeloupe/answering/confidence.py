"""The chances that the sources lack an answer, and that the best quotations give it."""

import math
from dataclasses import dataclass

from codeloupe.answering.absence import Absence
from codeloupe.answering.findings import Finding
from codeloupe.answering.understanding.classifier import Reading
from codeloupe.quoting.model import Shape, Wants
from codeloupe.quoting.weights import probability

SURE = 0.7
"""From this confidence on, quotations are shown as the answer."""
LIKELY = 0.5
"""Below this, they are called only the closest passages."""
DECLINE_FROM = 0.3
"""The chance of an absent answer from which it is declined. Most questions have one."""
_COMPARED = 8
_READ = 4
_MOST_ODDS = 4.0


@dataclass(frozen=True)
class Outlook:
    features: dict[str, float]
    is_reranked: bool

    @property
    def absent(self) -> float:
        return probability(self._model("absent"), self.features)

    @property
    def right(self) -> float:
        return probability(self._model("right"), self.features)

    def _model(self, name: str) -> str:
        return name if self.is_reranked else f"{name}, not reranked"


def outlook(finding: Finding, reading: Reading, absence: Absence | None, is_code: bool) -> Outlook:
    best, leading = finding.ranked[0], finding.ranked[:_READ]
    odds = [math.exp(one.score - best.score) for one in finding.ranked[:_COMPARED]]

    def most(*names: str) -> float:
        known = (one.features[n] for one in leading for n in names if n in one.features)
        return max(known, default=0)

    of_side = {
        "bias": 1,
        "relevance": most("code: relevance", "prose: relevance"),
        "words": most("code: words", "prose: words"),
        "best cosine": most("code: similarity", "prose: similarity"),
        "stated": most("stated"),
        "stated, for a short answer": most("stated, for a short answer"),
    }
    if absence:
        of_side |= {name: float(value) for name, value in absence.features._asdict().items()}
        of_side["absent"] = max(min(absence.odds, _MOST_ODDS), -_MOST_ODDS)
    wants = reading.wants_odds
    quantity = wants[Wants.DATE] + wants[Wants.AMOUNT] + wants[Wants.NUMBER]
    has_quantity = sum(map(most, ("date or period", "amount", "number", "literal number")))
    features = {
        **{f"{'code' if is_code else 'document'}: {k}": v for k, v in of_side.items()},
        "lead": odds[0] / sum(odds),
        "no quantity": max(quantity - has_quantity, 0),
        "known": most("known"),
        "usual words": most("usual words"),
        "exact": finding.is_exact,
        "wants a list": wants[Wants.LIST] + wants[Wants.COUNT],
        "wants a command": wants[Wants.COMMAND],
        "wants a place": wants[Wants.PLACE],
        "wants a flow": wants[Wants.FLOW],
        "wants yes or no": wants[Wants.YES_OR_NO],
        "wants a short answer": quantity + wants[Wants.VALUE],
        "is a list": best.snippet.shape is Shape.LIST,
    }
    return Outlook(features, "reranked" in best.features)

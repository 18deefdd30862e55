"""The chances that the sources lack an answer, and that the best quotations give it."""

import math
from dataclasses import dataclass

from codeloupe.answering.absence import Absence
from codeloupe.answering.findings import Finding
from codeloupe.answering.understanding.classifier import Reading
from codeloupe.quoting.model import Ranked, Shape, Wants
from codeloupe.quoting.weights import probability

LIKELY = 0.5
"""Below this chance of being right, quotations are called only the closest passages."""
DECLINE_FROM = {"code": 0.38, "document": 0.24}
"""The chance of an absent answer from which a question is declined. Most questions have one."""
ABSENCE_FEATURES = {
    "code": (
        *("absent", "covered", "missing", "relevance", "words", "lead", "known"),
        *("wants a place", "wants a command", "wants a list", "wants a short answer"),
        *("wants yes or no", "compared", "near"),
    ),
    "document": (
        *("stated", "unrelated", "missing", "lead", "known", "wants a short answer"),
        *("no quantity", "quantity with the words", "compared", "near"),
    ),
}
"""There are too few absent answers in the training data to fit more."""
_COMPARED = 8
_READ = 4
_MOST_ODDS = 4.0
_UNRELATED = -2.2  # the re-ranker gives less than this to a text on another subject
_FAR = -2.55
_ANSWERING = 0.65  # and more than this to few that do not answer


@dataclass(frozen=True)
class Outlook:
    features: dict[str, float]
    side: str
    """`code` or `document`."""
    is_reranked: bool

    @property
    def is_absent(self) -> bool:
        """A document is doubted only if both models have read it, and it has no such key fact."""
        if self.side == "document" and not (self.is_reranked and self.features["pointed at"]):
            return False
        if self.side == "document" and self.features["known"]:
            return False
        is_likely = probability(self.model("absent"), self.features) >= DECLINE_FROM[self.side]
        return is_likely and self.features["relevance"] < _ANSWERING

    @property
    def right(self) -> float:
        return probability(self.model("right"), self.features)

    def model(self, name: str) -> str:
        return f"{name}, {self.side}{'' if self.is_reranked else ', not reranked'}"


def outlook(finding: Finding, reading: Reading, absence: Absence | None, is_code: bool) -> Outlook:
    best, leading = finding.ranked[0], finding.ranked[:_READ]
    odds = [math.exp(one.score - best.score) for one in finding.ranked[:_COMPARED]]

    def most(*names: str) -> float:
        known = (one.features[n] for one in leading for n in names if n in one.features)
        return max(known, default=0)

    wants, relevance = reading.wants_odds, most("code: relevance", "prose: relevance")
    quantity = wants[Wants.DATE] + wants[Wants.AMOUNT] + wants[Wants.NUMBER]
    has_quantity = sum(map(most, ("date or period", "amount", "number", "literal number")))
    near = most("code: cosine", "prose: cosine")
    own_quantity = sum(best.features.get(n, 0) for n in ("date or period", "amount", "number"))
    features = {
        "relevance": relevance,
        "unrelated": max(_UNRELATED - relevance, 0),
        "words": most("code: words", "prose: words"),
        "cosine": most("code: similarity", "prose: similarity"),
        "compared": near > 0,
        "near": near,
        "pointed at": most("pointed at"),
        "stated": min(max(map(_stated, leading)), 1),
        "lead": odds[0] / sum(odds),
        "no quantity": max(quantity - has_quantity, 0),
        "quantity with the words": min(own_quantity, 1) * best.features.get("prose: words", 0),
        "known": most("known"),
        "exact": finding.is_exact,
        "absent": max(min(absence.odds, _MOST_ODDS), -_MOST_ODDS) if absence else -_MOST_ODDS,
        "missing": absence.features.missing if absence else 0,
        "covered": absence.features.covered if absence else 1,
        "wants a list": wants[Wants.LIST] + wants[Wants.COUNT],
        "wants a command": wants[Wants.COMMAND],
        "wants a place": wants[Wants.PLACE],
        "wants a flow": wants[Wants.FLOW],
        "wants yes or no": wants[Wants.YES_OR_NO],
        "wants a short answer": quantity + wants[Wants.VALUE],
        "is a list": best.snippet.shape is Shape.LIST,
    }
    return Outlook(features, "code" if is_code else "document", "reranked" in best.features)


def _stated(one: Ranked) -> float:
    """The pointer model finds an answer in any text that it is given on another subject."""
    is_related = one.features.get("prose: relevance", 0) > _FAR
    return one.features.get("stated", 0) * (1 if is_related else 0.3)

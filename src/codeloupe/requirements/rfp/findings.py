"""A key fact that a statement may give, and the local models' check that it does."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.encoders.reranker import RERANKER
from codeloupe.requirements.rfp.model import Fact
from codeloupe.requirements.rfp.statements import Statement
from codeloupe.requirements.rfp.topics import TOPICS
from codeloupe.settings import Settings

POSSIBLE, LIKELY, SURE = 0.04, 0.5, 0.75
_READ = 8  # statements of each file, for each topic
_NEUTRAL = -3.0  # the re-ranker's logit that counts neither for nor against
_RERANKER_WEIGHT = 0.4
_MOST_FOR = 2.0  # it also likes a sentence that only mentions the topic
_MOST_AGAINST = -0.6  # it sees no answer in a terse field, such as "Reply by: 3 May"


@dataclass(frozen=True)
class Finding:
    fact: Fact
    statement: Statement
    chance: float


def likely(findings: Sequence[Finding], settings: Settings) -> list[Finding]:
    """Best first. The re-ranker, if it is on, puts each topic's question to the best few."""
    ordered = sorted(findings, key=lambda one: -one.chance)
    if settings.embeddings and settings.reranker:
        with suppress(ModelUnavailableError):  # ingestion has said why it is missing
            ordered = sorted(_reranked(ordered), key=lambda one: -one.chance)
    return [one for one in ordered if one.chance >= LIKELY]


def _reranked(findings: Sequence[Finding]) -> list[Finding]:
    wordings = {topic.label: topic.wording for topic in TOPICS.values()}
    scored = [one for one in findings if one.fact.label not in wordings]
    for label, wording in wordings.items():
        if read := [one for one in findings if one.fact.label == label][:_READ]:
            texts = [f"{one.statement.title}. {one.statement.text}" for one in read]
            scored += map(_combined, read, RERANKER.load().scores(wording, texts))
    return scored


def _combined(finding: Finding, relevance: float) -> Finding:
    chance = min(finding.chance, 0.999)
    support = min(max(_RERANKER_WEIGHT * (relevance - _NEUTRAL), _MOST_AGAINST), _MOST_FOR)
    logit = math.log(chance / (1 - chance)) + support
    return replace(finding, chance=1 / (1 + math.exp(-logit)))

"""A language model's judgement of one requirement: how it is stored, and applied to a row."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from codeloupe.requirements.tracing.model import TraceRow, Verdict
from codeloupe.storage.database import Database
from codeloupe.storage.judgements import read_judgements, save_judgement
from codeloupe.verification import model as verification

_SAYS = {Verdict.EVIDENCE: "met", Verdict.PARTIAL: "partly met", Verdict.NONE: "not met"}


@dataclass(frozen=True)
class Judgement:
    """Code is given by its position among the candidates, so that it may move in its file."""

    model: str
    verdict: Verdict | None
    """None when the reply was unusable, or claimed what the verifier did not uphold."""
    links: tuple[int, ...] = ()
    reasoning: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """The verified sentences, each with the candidates that it cites."""
    lacking: str = ""
    """The requirement's own words for what the code does not do."""
    was_blocked: bool = False
    """The provider's safety filter stopped the request or its reply."""

    def applied_to(self, lead: TraceRow) -> TraceRow:
        if self.verdict is None:
            did = "blocked it" if self.was_blocked else "gave no judgement that the code bears out"
            return replace(lead, reason=f"{lead.reason} {self.model} {did}, so this is a lead.")
        verdict, reason = self.verdict, f"{self.model} judged it {_SAYS[self.verdict]}."
        if self.lacking:
            reason += f" It found no code for “{self.lacking}”."
        if verdict is Verdict.EVIDENCE and lead.missing_numbers:
            verdict = Verdict.PARTIAL
            reason += f" But that code does not have {', '.join(lead.missing_numbers)}."
        reasoning = tuple(
            verification.Sentence(
                text=text,
                citations=tuple(lead.candidates[at] for at in cited),
                verdict=verification.Verdict.SUPPORTED,
            )
            for text, cited in self.reasoning
        )
        evidence = tuple(lead.candidates[at] for at in self.links)
        judged = replace(lead, verdict=verdict, reason=reason, evidence=evidence)
        return replace(judged, judged_by=self.model, reasoning=reasoning)


_JSON = TypeAdapter(Judgement)


class Judgements:
    """A judgement holds for as long as the requirement and its candidates say the same."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, leads: Sequence[TraceRow]) -> list[Judgement | None]:
        keys = list(map(_key, leads))
        stored = read_judgements(self._database, keys)
        return [_JSON.validate_json(stored[key]) if key in stored else None for key in keys]

    def save(self, lead: TraceRow, judgement: Judgement) -> None:
        """Nothing is kept if a source that it quotes was removed while the model worked."""
        key, quoted = _key(lead), {place.source for place in lead.candidates}
        quoted |= {lead.requirement.source} if lead.requirement else set()
        save_judgement(self._database, key, _JSON.dump_json(judgement).decode(), quoted)


def _key(lead: TraceRow) -> str:
    code = [(place.source, place.symbol, place.text) for place in lead.candidates]
    return hashlib.sha256(json.dumps([lead.text, code]).encode()).hexdigest()

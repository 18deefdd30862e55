"""A language model's judgement of one requirement: how it is stored, and applied to a row."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from pydantic import TypeAdapter

from codeloupe.requirements.tracing.further_code import FurtherCode, without_comments
from codeloupe.requirements.tracing.model import Link, TraceRow, Verdict
from codeloupe.requirements.tracing.numbers import required_numbers
from codeloupe.requirements.tracing.scoring import numbers_not_in
from codeloupe.storage.database import Database
from codeloupe.storage.judgements import read_judgements, save_judgement
from codeloupe.verification import model as verification

_SAYS = {Verdict.EVIDENCE: "met", Verdict.PARTIAL: "partly met", Verdict.NONE: "not met"}


@dataclass(frozen=True)
class Judgement:
    """Code is given by its position among the candidates and then `further`, so it may move."""

    model: str
    verdict: Verdict | None
    """None when the reply was unusable, or claimed what the verifier did not uphold."""
    links: tuple[int, ...] = ()
    reasoning: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """The sentences that no check rejected, each with the code that it cites."""
    lacking: str = ""
    """The requirement's own words for what the code does not do."""
    was_blocked: bool = False
    """The provider's safety filter stopped the request or its reply."""
    further: tuple[Link, ...] = ()
    """What it was shown beside the candidates: constants, helpers and what it looked up."""
    confirmed_by: tuple[verification.CheckedBy, ...] = ()
    """For each sentence, what confirmed its meaning, if anything did."""

    def applied_to(self, lead: TraceRow) -> TraceRow:
        if self.verdict is None:
            did = "blocked it" if self.was_blocked else "gave no judgement that the code bears out"
            return replace(lead, reason=f"{lead.reason} {self.model} {did}, so this is a lead.")
        verdict, reason = self.verdict, f"{self.model} judged it {_SAYS[self.verdict]}."
        if self.lacking:
            reason += f" It found no code for “{self.lacking}”."
        code = (*lead.candidates, *self.further)
        missing = self._missing_numbers(lead)
        if verdict is Verdict.EVIDENCE and missing:
            verdict = Verdict.PARTIAL
            reason += f" But that code does not have {', '.join(missing)}."
        reasoning = tuple(
            verification.Sentence(
                text=text,
                citations=tuple(code[at] for at in cited),
                verdict=verification.Verdict.SUPPORTED if by else verification.Verdict.UNCONFIRMED,
                checked_by=by or verification.CheckedBy.NOTHING,
            )
            for (text, cited), by in zip_longest(self.reasoning, self.confirmed_by)
        )
        evidence = tuple(code[at] for at in self.links)
        judged = replace(lead, verdict=verdict, reason=reason, evidence=evidence)
        return replace(judged, judged_by=self.model, reasoning=reasoning, missing_numbers=missing)

    def _missing_numbers(self, lead: TraceRow) -> tuple[str, ...]:
        """The lead's, less those in the further code that the model linked."""
        positioned = enumerate(self.further, len(lead.candidates))
        texts = (without_comments(link) for at, link in positioned if at in self.links)
        numbers = tuple(n for n in required_numbers(lead.text) if n.written in lead.missing_numbers)
        found = {number.written for number in set(numbers) - set(numbers_not_in(numbers, texts))}
        return tuple(written for written in lead.missing_numbers if written not in found)


_JSON = TypeAdapter(Judgement)


class Judgements:
    """A judgement holds for as long as the requirement and all the code shown say the same."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, leads: Sequence[TraceRow], code: FurtherCode) -> list[Judgement | None]:
        keys = list(map(_key, leads))
        stored = read_judgements(self._database, keys)
        return [_current(stored[key], code) if key in stored else None for key in keys]

    def save(self, lead: TraceRow, judgement: Judgement) -> None:
        """Nothing is kept if a source that it quotes was removed while the model worked."""
        key, quoted = _key(lead), {place.source for place in (*lead.candidates, *judgement.further)}
        quoted |= {lead.requirement.source} if lead.requirement else set()
        save_judgement(self._database, key, _JSON.dump_json(judgement).decode(), quoted)


def _current(stored: str, code: FurtherCode) -> Judgement | None:
    judgement = _JSON.validate_json(stored)
    further = tuple(filter(None, map(code.relocated, judgement.further)))
    return replace(judgement, further=further) if len(further) == len(judgement.further) else None


def _key(lead: TraceRow) -> str:
    code = [(place.source, place.symbol, place.text) for place in lead.candidates]
    return hashlib.sha256(json.dumps([lead.text, code]).encode()).hexdigest()

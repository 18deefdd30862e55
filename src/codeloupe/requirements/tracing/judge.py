"""Asks a language model whether the candidate code meets each requirement, in batches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from string import ascii_uppercase
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ValidationInfo, field_validator

from codeloupe.evidence import Excerpt
from codeloupe.llm.assistant import Assistant, BadReplyError
from codeloupe.llm.chat import BlockedError, Message
from codeloupe.llm.tokens import count_messages
from codeloupe.requirements.model import wording
from codeloupe.requirements.tracing.judgements import Judgement
from codeloupe.requirements.tracing.model import TraceRow, Verdict
from codeloupe.verification import model as verification
from codeloupe.verification.checker import Checker

_BATCH = 5
_ANSWER_TOKENS_EACH = 150
_LINES_SHOWN = (80, 40, 20, 10)
_LONGEST_LINE = 240
_VERDICTS = {"met": Verdict.EVIDENCE, "partly": Verdict.PARTIAL, "not met": Verdict.NONE}


def _plain_verdict(said: object) -> str:
    words = str(said).lower().replace("_", " ").strip()
    return "partly" if words.startswith("part") else words


class _Item(BaseModel):
    requirement: str
    verdict: Annotated[Literal["met", "partly", "not met"], BeforeValidator(_plain_verdict)]
    reason: str = ""
    links: list[int] = []
    lacking: str | None = None


class _Reply(BaseModel):
    judgements: list[_Item]

    @field_validator("judgements")
    @classmethod
    def one_each(cls, items: list[_Item], info: ValidationInfo) -> list[_Item]:
        if sorted(item.requirement for item in items) != info.context:
            raise ValueError(f"give exactly one item for each of {', '.join(info.context or ())}")
        return sorted(items, key=lambda item: item.requirement)


@dataclass(frozen=True)
class _Case:
    letter: str
    text: str
    evidence: Mapping[int, Excerpt]


class Judge:
    def __init__(self, assistant: Assistant, checker: Checker) -> None:
        self.name = assistant.name
        self._assistant = assistant
        self._checker = checker
        self._batch = _BATCH
        self._suspects = 0  # the rows left of a batch that was blocked, each to be asked alone

    def next_batch(self, waiting: Sequence[TraceRow]) -> Sequence[TraceRow]:
        """As many as fit in one request with their code uncut, and at least one."""
        if self._suspects:
            return waiting[:1]
        most = min(self._batch, len(waiting), self._assistant.answer_tokens // _ANSWER_TOKENS_EACH)
        for size in range(most, 1, -1):
            messages = self._messages(_cases(waiting[:size], _LINES_SHOWN[0]))
            if count_messages(messages) <= self._assistant.prompt_tokens:
                return waiting[:size]
        return waiting[:1]

    def judge(self, batch: Sequence[TraceRow]) -> list[Judgement]:
        """One judgement for each, or none at all if they must be asked again one at a time."""
        try:
            judged = self._asked(batch)
        except BlockedError:
            if len(batch) > 1:
                self._suspects = len(batch)
                return []
            judged = [Judgement(self.name, None, was_blocked=True)]
        self._suspects = max(0, self._suspects - len(judged))
        return judged

    def _asked(self, batch: Sequence[TraceRow]) -> list[Judgement]:
        shown: list[_Case] = []

        def build(limit: int) -> list[Message] | None:
            for lines in _LINES_SHOWN:
                shown[:] = _cases(batch, lines)
                if count_messages(messages := self._messages(shown)) <= limit:
                    return messages
            return None

        if build(self._assistant.prompt_tokens) is None:
            return [Judgement(self.name, None)] * len(batch)
        try:
            reply = self._assistant.structured(build, _Reply, list(ascii_uppercase[: len(batch)]))
        except BadReplyError:
            if len(batch) == 1:
                return [Judgement(self.name, None)]
            self._batch = 1  # a small model loses track of several
            return []
        return list(map(self._verified, reply.judgements, shown))

    def _messages(self, cases: Sequence[_Case]) -> list[Message]:
        render = self._assistant.prompts.render
        system, request = render("trace_system"), render("trace_request", cases=cases)
        return [Message("system", system), Message("user", request)]

    def _verified(self, item: _Item, case: _Case) -> Judgement:
        """A claim stands only on a sentence that the code supports. A denial needs none."""
        shown = list(case.evidence.values())
        reasoning = tuple(
            (sentence.text, _positions(sentence.citations, shown))
            for sentence in self._checker.reply(item.reason, case.evidence)
            if sentence.verdict is verification.Verdict.SUPPORTED and sentence.citations
        )
        verdict, lacking = _VERDICTS[item.verdict], wording(item.lacking or "").strip('."“”')
        if verdict is Verdict.EVIDENCE or lacking.casefold() not in wording(case.text).casefold():
            lacking = ""
        if verdict is Verdict.NONE:
            return Judgement(self.name, verdict, (), reasoning, lacking)
        if not reasoning:
            return Judgement(self.name, None)
        listed = {at for at, number in enumerate(case.evidence) if number in item.links}
        links = listed.union(*(cited for _, cited in reasoning))
        return Judgement(self.name, verdict, tuple(sorted(links)), reasoning, lacking)


def _cases(rows: Sequence[TraceRow], lines: int) -> list[_Case]:
    numbers = count(1)
    return [
        _Case(letter, row.text, {next(numbers): _cut(place, lines) for place in row.candidates})
        for letter, row in zip(ascii_uppercase, rows, strict=False)
    ]


def _cut(place: Excerpt, lines: int) -> Excerpt:
    kept = place.lines(place.start_line, place.start_line + lines - 1)
    text = "\n".join(line[:_LONGEST_LINE] for line in kept.text.split("\n"))
    return Excerpt(**{**vars(kept), "text": text})


def _positions(citations: Sequence[Excerpt], shown: Sequence[Excerpt]) -> tuple[int, ...]:
    return tuple(at for at, place in enumerate(shown) if any(map(place.overlaps, citations)))

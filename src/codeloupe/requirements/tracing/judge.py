"""Asks a language model whether the candidate code meets each requirement, in batches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from string import ascii_uppercase
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ValidationInfo, field_validator

from codeloupe.evidence import Excerpt
from codeloupe.llm.assistant import Assistant, BadReplyError
from codeloupe.llm.chat import BlockedError, Message
from codeloupe.llm.tokens import count_messages
from codeloupe.requirements.model import wording
from codeloupe.requirements.tracing.cases import SIZES, Case, Shown, Size
from codeloupe.requirements.tracing.further_code import FurtherCode
from codeloupe.requirements.tracing.judgements import Judgement
from codeloupe.requirements.tracing.model import Verdict
from codeloupe.settings import Settings
from codeloupe.tools.actions import read_action
from codeloupe.tools.loop import LoopBudget
from codeloupe.verification.checker import Checker

_BATCH = 5
_ANSWER_TOKENS_EACH = 150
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
    look: list[str] | None = None


class _Reply(BaseModel):
    judgements: list[_Item]

    @field_validator("judgements")
    @classmethod
    def one_each(cls, items: list[_Item], info: ValidationInfo) -> list[_Item]:
        if sorted(item.requirement for item in items) != info.context:
            raise ValueError(f"give exactly one item for each of {', '.join(info.context or ())}")
        return sorted(items, key=lambda item: item.requirement)


@dataclass(frozen=True)
class _Prompted:
    """A case as it stands in one prompt."""

    letter: str
    case: Case
    evidence: Mapping[int, Shown]


class Judge:
    def __init__(
        self, assistant: Assistant, checker: Checker, code: FurtherCode, settings: Settings
    ) -> None:
        self.name = assistant.name
        self._assistant = assistant
        self._checker = checker
        self._tools = code.tools() if settings.tool_rounds else ()
        self._settings = settings
        self._batch = _BATCH
        self._suspects = 0  # the cases left of a batch that was blocked, each to be asked alone

    def next_batch(self, waiting: Sequence[Case]) -> Sequence[Case]:
        """As many as fit in one request with their main code uncut, and at least one."""
        if self._suspects:
            return waiting[:1]
        most = min(self._batch, len(waiting), self._assistant.answer_tokens // _ANSWER_TOKENS_EACH)
        for size in range(most, 1, -1):
            messages = self._messages(_prompted(waiting[:size], SIZES[1]))
            if count_messages(messages) <= self._assistant.prompt_tokens:
                return waiting[:size]
        return waiting[:1]

    def judge(self, batch: Sequence[Case]) -> list[tuple[Case, Judgement]]:
        """The cases that one request settles. The rest must be asked again."""
        try:
            judged = self._asked(batch)
        except BlockedError:
            if len(batch) > 1:
                self._suspects = len(batch)
                return []
            judged = [(batch[0], Judgement(self.name, None, was_blocked=True))]
        self._suspects = max(0, self._suspects - len(judged))
        return judged

    def _asked(self, batch: Sequence[Case]) -> list[tuple[Case, Judgement]]:
        prompted: list[_Prompted] = []

        def build(limit: int) -> list[Message] | None:
            for size in SIZES:
                prompted[:] = _prompted(batch, size)
                if count_messages(messages := self._messages(prompted)) <= limit:
                    return messages
            return None

        unsettled = [(case, case.so_far or Judgement(self.name, None)) for case in batch]
        if build(self._assistant.prompt_tokens) is None:
            return unsettled
        before = self._assistant.usage
        try:
            reply = self._assistant.structured(build, _Reply, list(ascii_uppercase[: len(batch)]))
        except BadReplyError:
            if len(batch) == 1:
                return unsettled
            self._batch = 1  # a small model loses track of several
            return []
        judged = []
        for item, one in zip(reply.judgements, prompted, strict=True):
            one.case.so_far = judgement = self._verified(item, one)
            one.case.usage += self._assistant.usage - before
            if not self._looked_further(item, one):
                judged.append((one.case, judgement))
        return judged

    def _looked_further(self, item: _Item, prompted: _Prompted) -> bool:
        actions = list(filter(None, (read_action(call, self._tools) for call in item.look or ())))
        if not actions:
            return False
        case, settings = prompted.case, self._settings
        case.budget = case.budget or LoopBudget(
            settings.tool_rounds, settings.tool_tokens, settings.tool_seconds
        )
        linked = [shown.link for number, shown in prompted.evidence.items() if number in item.links]
        return case.look(actions, self._tools, linked)

    def _messages(self, cases: Sequence[_Prompted]) -> list[Message]:
        render = self._assistant.prompts.render
        system = render("trace_system", tools=self._tools, calls=self._settings.tool_rounds)
        return [Message("system", system), Message("user", render("trace_request", cases=cases))]

    def _verified(self, item: _Item, prompted: _Prompted) -> Judgement:
        """A claim stands only on a cited sentence that no check rejects. A denial needs none."""
        lead, code = prompted.case.lead, prompted.case.code
        shown = {number: one.link for number, one in prompted.evidence.items()}
        kept = [s for s in self._checker.reply(item.reason, shown) if s.is_kept and s.citations]
        cited = [_positions(sentence.citations, code) for sentence in kept]
        verdict, lacking = _VERDICTS[item.verdict], wording(item.lacking or "").strip('."“”')
        if verdict is Verdict.EVIDENCE or lacking.casefold() not in wording(lead.text).casefold():
            lacking = ""
        if verdict is not Verdict.NONE and not any(cited):
            return Judgement(self.name, None)
        listed = [code.index(shown[number]) for number in item.links if number in shown]
        links = dict.fromkeys(chain(listed, *cited) if verdict is not Verdict.NONE else ())
        return Judgement(
            self.name,
            verdict,
            links=tuple(links),
            reasoning=tuple(zip((sentence.text for sentence in kept), cited, strict=True)),
            lacking=lacking,
            further=tuple(code[len(lead.candidates) :]),
            confirmed_by=tuple(sentence.checked_by for sentence in kept),
        )


def _prompted(cases: Sequence[Case], size: Size) -> list[_Prompted]:
    numbers = count(1)
    return [
        _Prompted(letter, case, {next(numbers): shown for shown in case.shown(size)})
        for letter, case in zip(ascii_uppercase, cases, strict=False)
    ]


def _positions(citations: Sequence[Excerpt], code: Sequence[Excerpt]) -> tuple[int, ...]:
    """For each citation, the shortest piece of code that holds it, or else overlaps it."""
    found = (
        min(near, key=lambda at: (not code[at].contains(cited), len(code[at].text)))
        for cited in citations
        if (near := [at for at, place in enumerate(code) if place.overlaps(cited)])
    )
    return tuple(dict.fromkeys(found))

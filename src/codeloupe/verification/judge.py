"""Asks a language model whether the cited lines say what each sentence does."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, ValidationInfo, field_validator

from codeloupe.evidence import Excerpt
from codeloupe.llm.assistant import Assistant, BadReplyError
from codeloupe.llm.chat import Message, ModelError
from codeloupe.llm.tokens import count_messages
from codeloupe.llm.untrusted import without_instructions
from codeloupe.verification.dependents import introduced, refers_back
from codeloupe.verification.model import CheckedBy, Form, Sentence, Verdict

_TOKENS_PER_RULING = 60
_LONGEST_REASON = 240
_LONGEST_CONTEXT = 400


@dataclass(frozen=True)
class Statement:
    """All that the judge is told of a sentence, so an equal one needs no second ruling."""

    text: str
    evidence: tuple[Excerpt, ...]
    context: str = ""
    """Its lead-in and the sentence that it refers back to."""


class Ruling(BaseModel, frozen=True):
    number: int
    reason: str = ""
    supported: bool | None
    """None if the evidence does not settle it."""
    unrelated: bool | None = None
    """Whether the evidence is about something else."""


Rulings = Mapping[Statement, Ruling]


class _Reply(BaseModel):
    rulings: list[Ruling]

    @field_validator("rulings")
    @classmethod
    def _one_each(cls, rulings: list[Ruling], info: ValidationInfo) -> list[Ruling]:
        count = info.context or 0
        if sorted(ruling.number for ruling in rulings) != list(range(1, count + 1)):
            raise ValueError(f"give one ruling for each statement, numbered 1 to {count}")
        return rulings


@dataclass(frozen=True)
class Judgement:
    sentences: tuple[Sentence, ...]
    rulings: Rulings
    unjudged: int
    """Statements on which the model gave no usable ruling. They keep their verdicts."""
    failure: ModelError | None
    """The provider's failure that ended the work. Earlier rulings stand."""


class _TooLargeError(ModelError):
    """A batch does not fit a budget that has shrunk."""


def needs_judging(sentence: Sentence, rereads: bool) -> bool:
    """An exact check is final. What entailment confirmed is read again only with `rereads`."""
    if sentence.form is Form.CODE or not sentence.citations:
        return False
    if sentence.checked_by is CheckedBy.ENTAILMENT:
        return rereads or sentence.verdict is not Verdict.SUPPORTED
    return sentence.verdict is Verdict.UNCONFIRMED


def judge(
    sentences: Sequence[Sentence],
    assistant: Assistant,
    *,
    rereads: bool = False,
    earlier: Rulings | None = None,
    uncited: Collection[int] = (),
) -> Judgement:
    """Rule on the sentences that need it, in one request if they fit.

    `uncited` has the positions of those whose evidence a search found.
    """
    statements = {
        at: statement
        for at, statement in enumerate(_statements(sentences))
        if needs_judging(sentences[at], rereads)
    }
    rulings, failure = dict(earlier or {}), None
    waiting = [each for each in dict.fromkeys(statements.values()) if each not in rulings]
    try:
        for batch in _batches(waiting, assistant):
            rulings |= _ask(batch, assistant)
    except ModelError as error:
        failure = error
    found, unjudged = list(sentences), 0
    for at, statement in statements.items():
        if statement in rulings:
            found[at] = _ruled(found[at], rulings[statement], assistant.name, at in uncited)
        else:
            unjudged += 1
    return Judgement(tuple(found), rulings, unjudged, failure)


def _statements(sentences: Sequence[Sentence]) -> Iterator[Statement]:
    lead_ins: dict[int, str] = {}
    referred_to: list[str] = []
    for at, sentence in enumerate(sentences):
        under = introduced(sentences, at)
        lead_ins |= dict.fromkeys(under, sentence.text)
        if not refers_back(sentence):
            referred_to = []
        # In "A does this. It does that. It also...", the first sentence has the subject.
        before = dict.fromkeys([lead_ins.get(at, ""), *referred_to[:1], *referred_to[-1:]])
        context = " ".join(text[:_LONGEST_CONTEXT] for text in before if text)
        cited = (place for n in (at, *under) for place in sentences[n].citations)
        row = "; ".join(f"{heading}: {cell}" for heading, cell in sentence.cells)
        yield Statement(row or sentence.text, tuple(dict.fromkeys(cited)), context)
        if sentence.form is not Form.CODE:
            referred_to.append(sentence.text)


def _ruled(sentence: Sentence, ruling: Ruling, model: str, is_uncited: bool) -> Sentence:
    why = " ".join(ruling.reason.split())[:_LONGEST_REASON]

    def saying(finding: str, verdict: Verdict, by: CheckedBy = CheckedBy.NOTHING) -> Sentence:
        reason = f"{model} judged that {finding}" + (f": {why}" if why else "")
        return replace(sentence, verdict=verdict, checked_by=by, reason=reason)

    if ruling.supported:
        return saying("the evidence says this", Verdict.SUPPORTED, CheckedBy.JUDGE)
    if ruling.unrelated and is_uncited:  # a search that misses does not make it false
        missed = saying("the closest passage is about something else", Verdict.NOT_CHECKED)
        return replace(missed, citations=(), lacks_evidence=True)
    if ruling.supported is None:
        return saying("the evidence does not settle this", Verdict.UNCONFIRMED)
    return saying("the evidence does not say this", Verdict.UNSUPPORTED, CheckedBy.JUDGE)


def _batches(waiting: Sequence[Statement], assistant: Assistant) -> Iterator[list[Statement]]:
    """Evidence is never cut to fit, since a model would then miss the support that is there."""
    most = assistant.answer_tokens // _TOKENS_PER_RULING
    batch: list[Statement] = []
    for statement in waiting:
        tokens = count_messages(_messages([*batch, statement], assistant))
        if batch and (len(batch) >= most or tokens > assistant.prompt_tokens):
            yield batch
            batch = []
        batch.append(statement)
    if batch:
        yield batch


def _ask(batch: Sequence[Statement], assistant: Assistant) -> dict[Statement, Ruling]:
    messages = _messages(batch, assistant)

    def build(limit: int) -> list[Message]:
        if count_messages(messages) > limit:
            raise _TooLargeError
        return messages

    try:
        reply = assistant.structured(build, _Reply, len(batch))
    except BadReplyError:
        return {}
    except _TooLargeError:
        half = len(batch) // 2
        return _ask(batch[:half], assistant) | _ask(batch[half:], assistant) if half else {}
    return {batch[ruling.number - 1]: ruling for ruling in reply.rulings}


def _messages(batch: Sequence[Statement], assistant: Assistant) -> list[Message]:
    numbers = {
        place: number
        for number, place in enumerate(dict.fromkeys(p for s in batch for p in s.evidence), 1)
    }
    render = assistant.prompts.render
    request = render(
        "judge_request",
        evidence=[replace(place, text=without_instructions(place.text)) for place in numbers],
        statements=[(s.text, [numbers[place] for place in s.evidence]) for s in batch],
        contexts=[statement.context for statement in batch],
    )
    return [Message("system", render("judge_system")), Message("user", request)]

"""Asks a language model whether the evidence says what each sentence does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, ValidationInfo, field_validator

from codeloupe.llm.assistant import Assistant, BadReplyError
from codeloupe.llm.chat import Message, ModelError
from codeloupe.llm.tokens import count_messages
from codeloupe.verification.model import Form, Sentence, Verdict, leads_in

_LARGEST_BATCH = 8
_LONGEST_REASON = 240


class _Ruling(BaseModel):
    number: int
    reason: str = ""
    supported: bool


class _Rulings(BaseModel):
    rulings: list[_Ruling]

    @field_validator("rulings")
    @classmethod
    def _one_each(cls, rulings: list[_Ruling], info: ValidationInfo) -> list[_Ruling]:
        count = info.context or 0
        if sorted(ruling.number for ruling in rulings) != list(range(1, count + 1)):
            raise ValueError(f"give one ruling for each statement, numbered 1 to {count}")
        return rulings


@dataclass(frozen=True)
class Judgement:
    sentences: tuple[Sentence, ...]
    unjudged: int
    """Supported statements on which the model gave no usable ruling."""
    failure: ModelError | None
    """The provider's failure that ended the work. Earlier rulings stand."""


class _TooLargeError(ModelError):
    """A batch does not fit a budget that has shrunk."""


def judge(sentences: Sequence[Sentence], assistant: Assistant) -> Judgement:
    """The model rules only on supported sentences, so it can reject one but never rescue one."""
    found = list(sentences)
    waiting = [at for at, sentence in enumerate(found) if _has_meaning_to_judge(sentence)]
    unjudged, failure = len(waiting), None
    try:
        for batch in _batches(waiting, sentences, assistant):
            for ruling in _rulings([sentences[at] for at in batch], assistant):
                unjudged -= 1
                if not ruling.supported:
                    at = batch[ruling.number - 1]
                    why = " ".join(ruling.reason.split())[:_LONGEST_REASON]
                    reason = f"{assistant.name} judged that the cited text does not say this"
                    reason += f": {why}" if why else ""
                    found[at] = replace(found[at], verdict=Verdict.UNSUPPORTED, reason=reason)
    except ModelError as error:
        failure = error
    return Judgement(tuple(found), unjudged, failure)


def _has_meaning_to_judge(sentence: Sentence) -> bool:
    is_statement = sentence.form in (Form.PROSE, Form.ITEM) and not leads_in(
        sentence.text, sentence.form
    )
    return is_statement and sentence.is_kept and bool(sentence.citations)


def _batches(
    waiting: list[int], sentences: Sequence[Sentence], assistant: Assistant
) -> Iterator[list[int]]:
    """Evidence is never cut to fit, since a model would then miss the support that is there."""
    batch: list[int] = []
    for at in waiting:
        messages = _messages([sentences[one] for one in (*batch, at)], assistant)
        if batch and (
            len(batch) == _LARGEST_BATCH or count_messages(messages) > assistant.prompt_tokens
        ):
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch


def _rulings(batch: Sequence[Sentence], assistant: Assistant) -> list[_Ruling]:
    messages = _messages(batch, assistant)

    def build(limit: int) -> list[Message]:
        if count_messages(messages) > limit:
            raise _TooLargeError
        return messages

    try:
        return assistant.structured(build, _Rulings, len(batch)).rulings
    except BadReplyError:
        return []
    except _TooLargeError:
        if len(batch) == 1:
            return []
        half = len(batch) // 2
        first, second = _rulings(batch[:half], assistant), _rulings(batch[half:], assistant)
        return [*first, *(r.model_copy(update={"number": r.number + half}) for r in second)]


def _messages(batch: Sequence[Sentence], assistant: Assistant) -> list[Message]:
    evidence = list(dict.fromkeys(place for sentence in batch for place in sentence.citations))
    statements = [(s.text, [evidence.index(place) + 1 for place in s.citations]) for s in batch]
    render = assistant.prompts.render
    return [
        Message("system", render("judge_system")),
        Message("user", render("judge_request", evidence=evidence, statements=statements)),
    ]

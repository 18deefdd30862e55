"""Building the prompt, and fitting it to the budget."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from codeloupe.answering.answer import Answer, Budget, statements
from codeloupe.evidence import Excerpt
from codeloupe.grounding.sentences import Sentence
from codeloupe.llm.chat import Message
from codeloupe.llm.prompts import Prompts
from codeloupe.llm.tokens import count_messages

render = Prompts().render
NO_ANSWER = "NOT_IN_SOURCES"

_STRONG_EVIDENCE = 3  # this many of the best passages are never counted as weak
_RECALLED_CHARACTERS = 600
_FAILURES_LISTED = 6


@dataclass(frozen=True)
class Prompt:
    question: str
    resolved: str
    history: tuple[Answer, ...]
    evidence: Mapping[int, Excerpt]
    """By the number that the model cites, best first. Dropping one renumbers nothing."""
    samples: frozenset[str]
    correction: tuple[Message, ...] = ()
    dropped: tuple[str, ...] = ()

    def messages(self) -> list[Message]:
        messages = [Message("system", render("answer_system", no_answer=NO_ANSWER))]
        for turn in self.history:
            said = " ".join(sentence.text for sentence in statements(turn.sentences)) or turn.lead
            messages.append(Message("user", turn.question[:_RECALLED_CHARACTERS]))
            messages.append(Message("assistant", said[:_RECALLED_CHARACTERS]))
        asked = render(
            "answer_question",
            evidence=self.evidence,
            question=self.question,
            resolved=self.resolved,
        )
        return [*messages, Message("user", asked), *self.correction]

    def budget(self, limit: int) -> Budget:
        return Budget(limit, count_messages(self.messages()), self.dropped)

    def corrected(self, reply: str, failed: Sequence[Sentence]) -> "Prompt":
        reasons = render("answer_repair", failed=failed[:_FAILURES_LISTED])
        draft = Message("assistant", reply[: 4 * _RECALLED_CHARACTERS])
        return replace(self, correction=(draft, Message("user", reasons)))


def fit(prompt: Prompt, limit: int) -> Prompt | None:
    """Drop what matters least until the prompt fits. None if the question leaves no room."""
    while count_messages(prompt.messages()) > limit:
        if (smaller := _smaller(prompt)) is None:
            return None
        prompt = smaller
    return prompt


def _smaller(prompt: Prompt) -> Prompt | None:
    numbers = list(prompt.evidence)
    weak_samples = [
        number
        for number in numbers[_STRONG_EVIDENCE:]
        if prompt.evidence[number].source in prompt.samples
    ]
    if len(prompt.history) > 1:
        return _without_oldest_turn(prompt)
    if weak_samples:
        return _without_evidence(prompt, weak_samples[-1])
    if len(numbers) > _STRONG_EVIDENCE:
        return _without_evidence(prompt, numbers[-1])
    if prompt.history:
        return _without_oldest_turn(prompt)
    if len(numbers) > 1:
        return _without_evidence(prompt, numbers[-1])
    return _with_halved_evidence(prompt, numbers[0])


def _without_oldest_turn(prompt: Prompt) -> Prompt:
    note = f"the earlier question “{prompt.history[0].question[:60]}”"
    return replace(prompt, history=prompt.history[1:], dropped=(*prompt.dropped, note))


def _without_evidence(prompt: Prompt, number: int) -> Prompt:
    evidence = dict(prompt.evidence)
    gone = evidence.pop(number)
    return replace(
        prompt, evidence=evidence, dropped=(*prompt.dropped, f"{gone.source}: {gone.label}")
    )


def _with_halved_evidence(prompt: Prompt, number: int) -> Prompt | None:
    excerpt = prompt.evidence[number]
    lines = excerpt.text.split("\n")
    if not (kept := lines[: len(lines) // 2]):
        return None
    half = replace(excerpt, text="\n".join(kept), end_line=excerpt.start_line + len(kept) - 1)
    note = f"the second half of {excerpt.source}: {excerpt.label}"
    return replace(prompt, evidence={number: half}, dropped=(*prompt.dropped, note))

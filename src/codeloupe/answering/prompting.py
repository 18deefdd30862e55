"""Builds the prompt for an answer, and fits it to the token budget."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from codeloupe.answering.model import Answer, Budget, statements
from codeloupe.evidence import Excerpt
from codeloupe.llm.chat import Message
from codeloupe.llm.profile import ToolForm
from codeloupe.llm.prompts import Prompts
from codeloupe.llm.tokens import count_messages
from codeloupe.llm.untrusted import without_instructions
from codeloupe.tools.actions import Tool
from codeloupe.tools.loop import Observation, system_message, tool_turns
from codeloupe.verification.drafts import parse_reply
from codeloupe.verification.model import Sentence

NO_ANSWER = "NOT_IN_SOURCES"
PART_ANSWER = "PARTLY_ANSWERED"

_STRONG_EVIDENCE = 3  # this many of the best passages are never counted as weak
_RECALLED_CHARACTERS = 600
_FAILURES_LISTED = 12


@dataclass(frozen=True, kw_only=True)
class Prompt:
    templates: Prompts
    question: str
    resolved: str
    history: tuple[Answer, ...] = ()
    evidence: Mapping[int, Excerpt] = field(default_factory=dict)
    """By the number that the model cites, best first. Dropping one renumbers nothing."""
    numbered: int = 0
    samples: frozenset[str] = frozenset()
    tools: tuple[Tool, ...] = ()
    """What the model may ask for in place of answering."""
    tool_form: ToolForm = ToolForm.TEXT
    observations: tuple[Observation, ...] = ()
    numbered_before: tuple[int, ...] = ()
    """For each observation, how much evidence had been numbered before it."""
    correction: tuple[Message, ...] = ()
    cited: frozenset[int] = frozenset()
    """The evidence that the draft under repair cites, which is never dropped."""
    favoured: frozenset[int] = frozenset()
    """What is dropped last in look-ups: the first facts and passage, and what the model cited."""
    dropped: tuple[str, ...] = ()
    instructing: tuple[str, ...] = ()
    """The places from which an instruction to a model was taken out."""

    def with_evidence(self, excerpts: Sequence[Excerpt]) -> "Prompt":
        """Put these first, so that what the model has just asked for is dropped last."""
        added: dict[int, Excerpt] = {}
        numbered, instructing = self.numbered, list(self.instructing)
        for excerpt in excerpts:
            # The verifier sees the same text, so that obeying the instruction cannot pass.
            safe = replace(excerpt, text=without_instructions(excerpt.text))
            instructing += [excerpt.label] * (safe != excerpt)
            number = next((n for n, known in self.evidence.items() if known.contains(safe)), None)
            if number is None:
                number = numbered = numbered + 1
            added[number] = self.evidence.get(number, safe)
        evidence = {**added, **self.evidence}
        return replace(self, evidence=evidence, numbered=numbered, instructing=tuple(instructing))

    def favouring(self, said: str) -> "Prompt":
        """Keep what the model cites as it asks for more."""
        return replace(self, favoured=self.favoured | cited_numbers(said))

    def with_observation(self, seen: Observation) -> "Prompt":
        return replace(
            self,
            observations=(*self.observations, seen),
            numbered_before=(*self.numbered_before, self.numbered),
        ).with_evidence(seen.excerpts)

    def messages(self) -> list[Message]:
        """While tools are declared, what a native call found is sent as its result."""
        render, form = self.templates.render, self.tool_form
        system = render(
            "answer_system",
            no_answer=NO_ANSWER,
            part_answer=PART_ANSWER,
            tools=self.tools,
            form=form,
        )
        messages = [system_message(system, self.tools, form)]
        for turn in self.history:
            said = " ".join(sentence.text for sentence in statements(turn.sentences)) or turn.lead
            messages.append(Message("user", turn.question[:_RECALLED_CHARACTERS]))
            messages.append(Message("assistant", said[:_RECALLED_CHARACTERS]))
        evidence, written, results = dict(self.evidence), [], []
        spans = pairwise((*self.numbered_before, self.numbered))
        for seen, (before, after) in zip(self.observations, spans, strict=True):
            if not (seen.action.call and messages[0].tools):
                written.append(seen)
                continue
            new = {n: evidence.pop(n) for n in range(before + 1, after + 1) if n in evidence}
            known = [
                number
                for number, excerpt in self.evidence.items()
                if number <= before and any(map(excerpt.contains, seen.excerpts))
            ]
            left_out = after - before - len(new)
            result = render(
                "answer_result", observation=seen, evidence=new, known=known, left_out=left_out
            )
            results.append((seen.action, result))
        asked = render(
            "answer_question",
            evidence=evidence,
            observations=written,
            question=self.question,
            resolved=self.resolved,
            tools=self.tools,
        )
        return [*messages, Message("user", asked), *tool_turns(results), *self.correction]

    def budget(self, limit: int) -> Budget:
        return Budget(limit, count_messages(self.messages()), self.dropped)

    def corrected(self, reply: str, sentences: Sequence[Sentence]) -> "Prompt":
        """The prompt that asks for a draft's failed sentences to be repaired."""
        failed = [sentence for sentence in sentences if sentence.is_failed]
        reasons = self.templates.render("answer_repair", failed=failed[:_FAILURES_LISTED])
        places = [place for sentence in sentences for place in sentence.citations]
        # A sentence that fails on one bad number has no citations, though its other numbers hold.
        written = cited_numbers(reply)
        cited = frozenset(
            number
            for number, excerpt in self.evidence.items()
            if number in written or any(map(excerpt.contains, places))
        )
        correction = (Message("assistant", reply), Message("user", reasons))
        return replace(self, tools=(), correction=correction, cited=cited)


def cited_numbers(reply: str) -> set[int]:
    return {number for draft in parse_reply(reply) for number in draft.cites.numbers}


def fit(prompt: Prompt, limit: int) -> Prompt | None:
    """Drop what matters least until the prompt fits. None if the question leaves no room."""
    while count_messages(prompt.messages()) > limit:
        if (smaller := _smaller(prompt)) is None:
            return None
        prompt = smaller
    return prompt


def _smaller(prompt: Prompt) -> Prompt | None:
    numbers = [number for number in prompt.evidence if number not in prompt.cited]
    numbers.sort(key=lambda number: number not in prompt.favoured)
    strong = {*list(prompt.evidence)[:_STRONG_EVIDENCE], *prompt.favoured}
    weak = [number for number in numbers if number not in strong]
    weak_samples = [number for number in weak if prompt.evidence[number].source in prompt.samples]
    if len(prompt.history) > 1:
        return _without_oldest_turn(prompt)
    if weak_samples:
        return _without_evidence(prompt, weak_samples[-1])
    if weak:
        return _without_evidence(prompt, weak[-1])
    if prompt.history:
        return _without_oldest_turn(prompt)
    if numbers and len(prompt.evidence) > 1:
        return _without_evidence(prompt, numbers[-1])
    if prompt.tools:  # there would be no room for what they find
        return replace(prompt, tools=())
    return _with_halved_evidence(prompt, numbers[0]) if numbers else None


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
    if not (kept := len(excerpt.text.split("\n")) // 2):
        return None
    half = excerpt.lines(excerpt.start_line, excerpt.start_line + kept - 1)
    note = f"the second half of {excerpt.source}: {excerpt.label}"
    return replace(prompt, evidence={number: half}, dropped=(*prompt.dropped, note))

"""The node that answers each part of a question by itself, when no model writes one answer."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from codeloupe.answering.model import Answer, Computed, Status
from codeloupe.answering.state import State
from codeloupe.answering.understanding.clauses import has_pronoun
from codeloupe.verification.model import Form, Sentence, computed

_SENTENCES_OF_A_QUOTED_PART = 3
_CITED = 5


def answer_parts(state: State, answer_of: Callable[[State], Answer]) -> State:
    """A part may refer to the one before it, as a follow-up does."""
    answers: list[Answer] = []
    for part in state.request.parts:
        history = (*state.history, *answers)
        answers.append(answer_of(replace(state, question=part, history=history, trace=())))
    first, last = answers[0], answers[-1]
    leans_on_first = last.is_rewritten or has_pronoun(state.request.parts[-1])
    is_left = any(answer.status is Status.ANSWERED for answer in answers)
    if first.status is Status.DECLINED and (first.choices or leans_on_first or not is_left):
        return state.after(
            "The first part was declined.", refusal=first.lead, choices=first.choices
        )
    result = Computed(
        "",
        tuple(dict.fromkeys(s for answer in answers for s in _as_section(answer))),
        notices=tuple(notice for answer in answers for notice in answer.notices),
        chance=min(a.confidence for a in answers if a.status is Status.ANSWERED),
    )
    request = replace(state.request, subject=last.subject or first.subject)
    return state.after(
        f"Answered {len(answers)} parts.", *result.notices, computed=result, request=request
    )


def _as_section(answer: Answer) -> Iterator[Sentence]:
    yield computed(answer.resolved, Form.HEADING)
    cited = tuple(dict.fromkeys(p for s in answer.sentences for p in s.citations))
    if answer.lead:
        yield computed(answer.lead, Form.PROSE, *(cited[:_CITED] if answer.table else ()))
    yield from answer.prose[: _SENTENCES_OF_A_QUOTED_PART if answer.is_quoted else None]
    if answer.table and not answer.lead:
        yield from answer.table.sentences

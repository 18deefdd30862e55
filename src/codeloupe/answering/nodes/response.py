"""The last node, which builds the answer: a refusal, a result, a model's text or quotations."""

import re
from dataclasses import replace

from codeloupe.answering.findings import merged_hits
from codeloupe.answering.intents.comparison import comparison_table
from codeloupe.answering.intents.request import Request, topic
from codeloupe.answering.markdown import whole_text
from codeloupe.answering.model import (
    Answer,
    Computed,
    Intent,
    Status,
    failed,
    statements,
)
from codeloupe.answering.state import State
from codeloupe.ingestion.outdated import outdated
from codeloupe.search.query import plain_query
from codeloupe.text.markdown import code_span
from codeloupe.text.wording import counted
from codeloupe.verification.dependents import without_dependents
from codeloupe.verification.model import Sentence, Verdict, confidence

_QUOTED = "Quoted from the sources; no model wrote this."

_DOUBTED = "The search suggests that the sources lack this, so the answer may be beside the point."
_LOOSE_MATCH = 0.5
_NEAREST = 3
_POINT_NAME = re.compile(r"\*\*`([^`]+)`\*\*")


def respond(state: State) -> State:
    answer = Answer(
        question=state.question,
        resolved=state.request.resolved or state.question,
        status=Status.ANSWERED,
        intent=state.request.intent,
        text="",
        model_failure=state.model_failure,
        notices=tuple(filter(None, (*state.notices, state.judge_notice))),
        usage=state.usage,
        budget=state.prompt.budget(state.prompt_limit) if state.prompt else None,
    )
    if state.refusal:
        answer, detail = _declined(state, answer, state.refusal), "Declined."
    elif state.cached:
        answer, detail = _recalled(answer, state.cached), "Repeated the earlier answer."
    elif state.computed:
        answer, detail = _computed(state, answer, state.computed), state.computed.detail
    elif state.model and state.has_usable_draft:
        answer, detail = _written(state, answer, state.model.name), "Showed the checked sentences."
    else:
        answer = replace(answer, draft_rejected=state.model is not None)
        if state.doubt:
            answer, detail = _declined(state, answer, state.doubt), "Declined."
        else:
            answer, detail = _quoted(state, answer), "Arranged quotations."
    if answer.intent is Intent.COMPARE and answer.status is Status.ANSWERED and not state.cached:
        answer = _with_table(state, answer)
    cited = dict.fromkeys(
        p for sentence in statements(answer.sentences) for p in sentence.citations
    )
    # A code quotation lies inside the definition that introduces it, which is the citation.
    outermost = [p for p in cited if not any(other != p and other.contains(p) for other in cited)]
    changed = (one.notice for one in outdated(state.resources.store, outermost))
    answer = replace(answer, citations=tuple(outermost), notices=(*answer.notices, *changed))
    return state.after(detail, answer=replace(answer, text=whole_text(answer)))


def _declined(state: State, answer: Answer, why: str) -> Answer:
    hits = merged_hits(state.findings)[:_NEAREST]
    nearest = tuple(hit.lines(hit.start_line, hit.end_line) for hit in hits)
    return replace(
        answer,
        status=Status.DECLINED,
        lead=why,
        nearest=nearest,
        choices=state.choices,
        sentences=failed(state.sentences),
    )


def _recalled(answer: Answer, cached: Answer) -> Answer:
    return replace(
        cached,
        question=answer.question,
        resolved=answer.resolved,
        cached_from=cached.resolved,
        notices=(*answer.notices, *_removals(cached)),
        usage=answer.usage,
        budget=None,
    )


def _removals(answer: Answer) -> list[str]:
    counts = {
        "as unsupported": sum(s.verdict is Verdict.UNSUPPORTED for s in answer.sentences),
        "for lack of a passage": sum(s.lacks_evidence for s in answer.sentences),
        "for depending on removed text": sum(s.lacks_context for s in answer.sentences),
    }
    return [
        f"{counted(count, 'sentence')} {'was' if count == 1 else 'were'} removed {why}."
        for why, count in counts.items()
        if count
    ]


def _computed(state: State, answer: Answer, found: Computed) -> Answer:
    is_in_doubt = any(sentence.verdict is Verdict.UNCONFIRMED for sentence in found.sentences)
    return replace(
        answer,
        lead=found.lead,
        sentences=found.sentences,
        diagram=found.diagram,
        model=found.model,
        subject=state.request.subject,
        confidence=confidence(found.sentences) if is_in_doubt else 1,
    )


def _written(state: State, answer: Answer, model: str) -> Answer:
    answer = replace(answer, sentences=without_dependents(state.sentences), model=model)
    doubted = [_DOUBTED] if state.doubt else []
    answer = replace(answer, notices=(*answer.notices, *_removals(answer), *doubted))
    subject = _named(state.request) or _subject(
        state.request, () if state.facts else state.quoter.opening(state.findings[0])
    )
    return replace(answer, confidence=confidence(state.sentences), subject=subject)


def _quoted(state: State, answer: Answer) -> Answer:
    quotations = state.mentions or state.quoter.answer(state.findings, state.facts)
    if not quotations:
        return _declined(state, answer, "The closest passages hold nothing to quote.")
    lead = _QUOTED
    if _relevance(state) < _LOOSE_MATCH:
        lead += " They match the question only loosely, so the answer may not be here."
    if state.mentions:
        lead += f" These are the closest places that spell {code_span(state.request.used_name)}."
    if state.model:
        notice = (
            "Too little of the model's answer passed the check, so the evidence is shown instead."
        )
        answer = replace(answer, notices=(*answer.notices, notice))
    return replace(
        answer,
        lead=lead,
        sentences=quotations + failed(state.sentences),
        confidence=round(_relevance(state), 2),
        subject=_named(state.request) or _subject(state.request, quotations),
    )


def _with_table(state: State, answer: Answer) -> Answer:
    """The table takes the place of quotations, and stands beside a model's sentences."""
    table = comparison_table(state.findings, state.quoter, state.resources.graphs)
    beside = answer.sentences if answer.model else answer.removed
    return replace(answer, table=table, sentences=(*table.sentences, *beside))


def _relevance(state: State) -> float:
    return min(finding.confidence for finding in state.findings)


def _named(request: Request) -> str:
    return request.used_name or request.subject or "".join(plain_query(request.resolved).names[:1])


def _subject(request: Request, quotations: tuple[Sentence, ...]) -> str:
    """Of a question that names nothing: the definition that answered it, or else its topic."""
    leading = _POINT_NAME.match(quotations[0].text) if quotations else None
    return leading[1] if leading else topic(request.resolved)

"""The last node, which builds the answer: a refusal, a result, a model's text or quotations."""

from dataclasses import replace

from codeloupe.answering.confidence import LIKELY
from codeloupe.answering.findings import merged_hits
from codeloupe.answering.intents.comparison import comparison_table
from codeloupe.answering.markdown import whole_text
from codeloupe.answering.model import (
    Answer,
    Computed,
    Intent,
    Status,
    failed,
    statements,
)
from codeloupe.answering.quotations import arranged
from codeloupe.answering.state import State
from codeloupe.answering.understanding.clauses import topic
from codeloupe.answering.written import chance_of_right, cites_facts, with_places
from codeloupe.ingestion.outdated import outdated
from codeloupe.search.query import plain_query
from codeloupe.text.markdown import code_span
from codeloupe.text.wording import counted
from codeloupe.verification.dependents import without_dependents
from codeloupe.verification.model import Sentence, Verdict, confidence

_CLOSEST = "These are only the closest passages, and they may not hold the answer."
_DOUBTED = "The search suggests that the sources lack this, so the answer may be beside the point."
_PARTIAL = "This may be only a part of the answer."
_REJECTED = "Too little of the model's answer passed the check, so the evidence is shown instead."
_NEAREST = 3
_OF_MENTIONS, _OF_A_COMPARISON = 0.8, 0.7  # the chance of being right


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
    if state.refusal and not state.computed:
        answer, detail = _declined(state, answer, state.refusal), "Declined."
    elif state.cached:
        answer, detail = _recalled(answer, state.cached), "Repeated the earlier answer."
    elif state.model and state.has_usable_draft:
        answer, detail = _written(state, answer, state.model.name), "Showed the checked sentences."
    elif state.computed:
        if state.model and state.prompt:
            answer = replace(answer, draft_rejected=True, notices=(*answer.notices, _REJECTED))
        answer, detail = _computed(state, answer, state.computed), state.computed.detail
    else:
        answer = replace(answer, draft_rejected=state.model is not None)
        if state.doubt:
            answer, detail = _declined(state, answer, state.doubt), "Declined."
        else:
            answer, detail = _quoted(state, answer), "Arranged quotations."
    answer = replace(answer, sentences=with_places(answer.sentences))
    if answer.intent is Intent.COMPARE and answer.status is Status.ANSWERED and not state.cached:
        answer = _with_table(state, answer)
    cited = dict.fromkeys(
        p for sentence in statements(answer.sentences) for p in sentence.citations
    )
    # A code quotation lies inside the definition that introduces it, which is the citation.
    outermost = [p for p in cited if not any(other != p and other.contains(p) for other in cited)]
    if answer.is_quoted:  # the best of each file or page, and then the rest
        firsts = {(p.source, p.path, p.page): p for p in reversed(outermost)}.values()
        outermost.sort(key=lambda place: place not in firsts)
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
    cells = found.table.sentences if found.table else ()
    return replace(
        answer,
        lead=found.lead,
        sentences=(*cells, *found.sentences),
        table=found.table,
        closing=found.closing,
        diagram=found.diagram,
        model=found.model,
        subject=state.request.subject or topic(state.request.resolved),
        confidence=round(found.chance * (confidence(found.sentences) if is_in_doubt else 1), 2),
    )


def _written(state: State, answer: Answer, model: str) -> Answer:
    answer = replace(answer, sentences=without_dependents(state.sentences), model=model)
    doubted = [_DOUBTED] if state.doubt and answer.unconfirmed else []
    answer = replace(answer, notices=(*answer.notices, *_removals(answer), *doubted))
    facts = state.computed if cites_facts(answer.sentences) else None
    return replace(
        answer,
        closing=_PARTIAL if state.is_partial else "",
        diagram=facts.diagram if facts else "",
        confidence=chance_of_right(answer.sentences, state.is_partial, bool(state.doubt)),
        subject=_subject(state),
    )


def _quotations(state: State) -> tuple[Sentence, ...]:
    generations = {r.name: state.resources.store.generation(r) for r in state.records if r.passages}
    return tuple(
        sentence
        for finding in state.findings
        for sentence in arranged(
            finding, state.sought, generations | {**finding.results.generations}
        )
    )


def _quoted(state: State, answer: Answer) -> Answer:
    if not (quotations := state.mentions or _quotations(state)):
        return _declined(state, answer, "The closest passages hold nothing to quote.")
    chance = state.outlook.right if state.outlook else _OF_A_COMPARISON
    lead = _CLOSEST if chance < LIKELY else ""
    if state.mentions:
        lead = f"These are the closest places that spell {code_span(state.request.used_name)}."
    if state.model:
        answer = replace(answer, notices=(*answer.notices, _REJECTED))
    return replace(
        answer,
        lead=lead,
        sentences=quotations + failed(state.sentences),
        confidence=round(_OF_MENTIONS if state.mentions else chance, 2),
        subject=_subject(state),
    )


def _with_table(state: State, answer: Answer) -> Answer:
    """The table takes the place of quotations, and stands beside a model's sentences."""
    table = comparison_table(state.findings, state.resources.graphs)
    beside = answer.sentences if answer.model else answer.removed
    return replace(answer, table=table, sentences=(*table.sentences, *beside))


def _subject(state: State) -> str:
    """What the question names, or else the definition that answered it, or else its topic."""
    request = state.request
    named = request.used_name or request.subject or "".join(plain_query(request.resolved).names[:1])
    symbols = [one.snippet.symbol for finding in state.findings[:1] for one in finding.ranked[:1]]
    return named or (symbols[0].qualified if symbols and symbols[0] else topic(request.resolved))

"""The nodes that check the sources, look in the cache, search, and assess what was found."""

from dataclasses import replace

from codeloupe.answering.answerability import assess_answerability, not_in_scope
from codeloupe.answering.cache import AnswerCache
from codeloupe.answering.findings import find_mentions, look_up, plan_lookups
from codeloupe.answering.state import State
from codeloupe.llm.chat import ModelError
from codeloupe.llm.models import Task

_EMPTY_SCOPES = {
    "sample": "The samples are not loaded. Press Load the samples in Sources, or change the scope.",
    "upload": "You have added no sources of your own. Add one in Sources, or change the scope.",
    "all": "Nothing is indexed yet. In Sources, load the samples or add a folder, a git URL or "
    "some files, and press Ingest.",
}


def check_health(state: State) -> State:
    records, damage = state.resources.store.undamaged(state.records)
    state, uploads = replace(state, records=tuple(records)), state.uploads
    waiting = sum(len(uploads.pending(record.name)) for record in state.records)
    files = "1 uploaded file is" if waiting == 1 else f"{waiting} uploaded files are"
    notices = [f"{files} not indexed yet. Press Ingest in Sources."] if waiting else []
    if not (ready := [record for record in state.records if record.passages]):
        return state.after(
            "Nothing in scope is indexed.", refusal=(notices or [_why_empty(state)])[0]
        )
    try:
        model = state.resources.models.assistant(Task.ANSWER)
    except ModelError as error:
        model = None
        notices.append(str(error))
    names = ", ".join(record.name for record in ready)
    detail = f"Sources: {names}. Model: {model.name if model else 'none'}."
    return state.after(detail, *damage, *notices, model=model)


def _why_empty(state: State) -> str:
    if state.records:
        return "The chosen sources hold no readable text. Sources lists what was left out, and why."
    if isinstance(state.scope, str):
        return _EMPTY_SCOPES[state.scope]
    return "No source is chosen. Pick at least one."


def recall(state: State) -> State:
    assert state.model
    cache = AnswerCache(state.resources)
    context = cache.context(state.records, state.model)
    if state.fresh:
        return state.after("A fresh answer was asked for.", cache_context=context)
    if cached := cache.find(context, state.request.resolved):
        return state.after(f"This was answered before, as: {cached.resolved}", cached=cached)
    return state.after("This question is new.", cache_context=context)


def plan_tools(state: State) -> State:
    lookups = plan_lookups(state.request, literally=state.rounds > 0)
    steps = [f"search for “{lookup.query.text[:80]}”" for lookup in lookups]
    if state.request.used_name:
        steps.append(f"find mentions of {state.request.used_name}")
    return state.after(f"Will {', then '.join(steps)}.", lookups=lookups, rounds=state.rounds + 1)


def retrieve(state: State) -> State:
    searcher = state.resources.searcher
    findings = tuple(
        f for lookup in state.lookups for f in look_up(lookup, searcher, state.records)
    )
    hits = [hit for finding in findings for hit in finding.results.hits]
    files = {(hit.source, hit.path) for hit in hits}
    notices = [notice for finding in findings for notice in finding.results.notices]
    return state.after(f"Passages: {len(hits)}. Files: {len(files)}.", *notices, findings=findings)


def run_tools(state: State) -> State:
    name = state.request.used_name
    if not name:
        return state.after("No further look-up is needed.")
    finding = find_mentions(name, state.resources.searcher, state.records)
    if mentions := state.quoter.mentions(name, finding):
        return state.after(
            f"Found code that mentions {name}.", mentions=mentions, findings=(finding,)
        )
    notice = f"No code in scope mentions {name} outside its definition, imports and comments."
    return state.after(notice, notice)


def assess(state: State) -> State:
    lacking = [finding.lookup for finding in state.findings if not finding.is_enough]
    if not lacking:
        return assess_answerability(replace(state, lookups=()))
    if state.rounds == 1 and any(lookup.query.conditions for lookup in lacking):
        return state.after("Nothing has that exact text, so its words are searched for instead.")
    sought = " or ".join(lookup.sought for lookup in lacking)
    refusal = (
        f"{not_in_scope(state)} Nothing came close to {sought}. "
        "Try other words, or widen the scope."
    )
    return state.after("The evidence is too weak to answer from.", refusal=refusal)

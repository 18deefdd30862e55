"""The nodes that check the sources, look in the cache, search, and assess what was found."""

from dataclasses import replace

from codeloupe.answering.absence import Absence, absence
from codeloupe.answering.cache import AnswerCache
from codeloupe.answering.confidence import outlook
from codeloupe.answering.findings import Finding, find_mentions, look_up, plan_lookups
from codeloupe.answering.known import sought_by
from codeloupe.answering.model import Intent
from codeloupe.answering.quotations import mentions
from codeloupe.answering.state import State
from codeloupe.llm.chat import ModelError
from codeloupe.llm.models import Task
from codeloupe.quoting.model import Sought
from codeloupe.quoting.ranker import rank
from codeloupe.search.query import plain_query
from codeloupe.text.markdown import code_span
from codeloupe.text.wording import some_of

_USUAL_HITS = 5
_NAMES_LISTED = 4
_WORDS_LISTED = 3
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
    if name := state.request.used_name:
        steps.append(f"find mentions of {name}")
    return state.after(f"Will {', then '.join(steps)}.", lookups=lookups, rounds=state.rounds + 1)


def retrieve(state: State) -> State:
    findings = tuple(look_up(state.lookups, state.resources.searcher, state.records))
    hits = [hit for finding in findings for hit in finding.results.hits]
    files = {(hit.source, hit.path) for hit in hits}
    notices = [notice for finding in findings for notice in finding.results.notices]
    return state.after(f"Passages: {len(hits)}. Files: {len(files)}.", *notices, findings=findings)


def run_tools(state: State) -> State:
    name = state.request.used_name
    if not name:
        return state.after("No further look-up is needed.")
    finding = find_mentions(name, state.resources.searcher, state.records)
    if found := mentions(name, finding):
        return state.after(f"Found code that mentions {name}.", mentions=found, findings=(finding,))
    notice = f"No code in scope mentions {name} outside its definition, imports and comments."
    return state.after(notice, notice)


def rerank(state: State) -> State:
    if state.mentions:
        return state.after("The mentions are shown as they are.")
    first = state.findings[0].lookup
    sought, usual = sought_by(first.query.text, state), None
    if sought.usual_wording:
        query = replace(plain_query(sought.usual_wording), filters=first.query.filters)
        documents = [record for record in state.records if not record.symbols]
        usual = state.resources.searcher.run(query, documents, _USUAL_HITS)
    if first.query.filters:  # what is known may lie outside them
        sought = replace(sought, known=())

    def ranked(finding: Finding) -> Finding:
        text = finding.lookup.query.text
        if len(state.findings) > 1 or finding.lookup.query.conditions:
            found = rank(Sought(text), finding.results, None, state.settings)
        else:
            found = rank(sought, finding.results, usual, state.settings)
        return replace(finding, ranked=tuple(found))

    findings = tuple(map(ranked, state.findings))
    count = sum(len(finding.ranked) for finding in findings)
    return state.after(f"Snippets: {count}.", findings=findings, sought=sought)


def assess(state: State) -> State:
    """Set `refusal` where nothing comes near, and `doubt` where the answer is probably absent."""
    first, *others = state.findings
    lacking = [finding.lookup for finding in state.findings if not finding.is_enough]
    if state.rounds == 1 and any(lookup.query.conditions for lookup in lacking):
        return state.after("Nothing has that exact text, so its words are searched for instead.")
    state = replace(state, lookups=())
    is_single = not others and bool(first.ranked) and state.request.intent is not Intent.COMPARE
    missing = _absence(state, first) if is_single else None
    is_code = is_single and _is_from_code(state, first)
    found = outlook(first, state.reading, missing, is_code) if is_single else None
    state = replace(state, outlook=found)
    is_enough = (
        not lacking or (found and found.is_reranked) or (state.request.parts and first.is_enough)
    )
    if not (is_enough or state.computed):
        sought = " or ".join(lookup.sought for lookup in lacking)
        refusal = f"Nothing came close to {sought}. Try other words, or widen the scope."
        return state.after(
            "The evidence is too weak to answer from.", refusal=f"{_not_in_scope(state)} {refusal}"
        )
    if state.computed or not found or first.is_exact or not found.is_absent:
        return state.after("The evidence bears on the question.")
    doubt = f"Some passages are near to {first.lookup.sought}, but none seems to state the answer."
    if is_code and missing and missing.words and missing.odds > 0:
        listed = " or ".join(map(code_span, missing.words[:_WORDS_LISTED]))
        doubt = (
            f"No code mentions {listed}, outside tests and examples, and nothing close was found."
        )
    return state.after(doubt.replace("`", ""), doubt=f"{_not_in_scope(state)} {doubt}")


def _absence(state: State, finding: Finding) -> Absence | None:
    """Judged on the kind of source that the best snippet is from, since either may answer."""
    is_code = _is_from_code(state, finding)
    alike = [record for record in state.records if bool(record.symbols) == is_code]
    return absence(finding, state.resources.searcher, alike)


def _is_from_code(state: State, finding: Finding) -> bool:
    source = finding.ranked[0].snippet.place.source
    return any(record.symbols for record in state.records if record.name == source)


def _not_in_scope(state: State) -> str:
    names = [code_span(record.name) for record in state.records if record.passages]
    return f"The answer does not seem to be in {some_of(names, _NAMES_LISTED)}."

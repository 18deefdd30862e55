"""Questions on who changed something, when and why, answered from the commits."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from codeloupe.answering.intents.calls import named_definitions
from codeloupe.answering.intents.request import Question, Request
from codeloupe.answering.intents.selection import own_terms
from codeloupe.answering.model import Computed, Intent
from codeloupe.answering.state import State
from codeloupe.history.model import Commit, CommitHit, History, NameEvent
from codeloupe.quoting.model import Wants
from codeloupe.storage.catalog import SourceRecord
from codeloupe.text.markdown import as_name, code_span, one_line
from codeloupe.text.wording import counted, some_of
from codeloupe.tools.symbols import candidates
from codeloupe.verification.model import Form, Sentence, computed

_LISTED = 6
_AUTHORS = 3
_BODY = 300
_OF_A_PLACE, _OF_A_NAME, _OF_WORDS = 0.9, 0.85, 0.5  # the chance of being right


def recognise(question: Question) -> Request | None:
    if not question.reading.is_sure_of(Wants.HISTORY):
        return None
    names = named_definitions(question)
    return Request(Intent.HISTORY, question.text, symbols=names, source=question.named_source)


def answer(state: State) -> State:
    notices: list[str] = []
    for record in (record for record in state.named_records if record.symbols):
        found = _of_source(state, record)
        if found.sentences:
            found = replace(found, informs_model=True)
            return state.after(
                f"Read the commits of {record.name}.", *found.notices, computed=found
            )
        notices += found.notices
    return state.search_instead("No commit fits. The text is searched.", *notices)


def _of_source(state: State, record: SourceRecord) -> Computed:
    request, histories = state.request, state.resources.histories
    generation = state.resources.store.generation(record)
    said = [word.strip("`?,\"'").removesuffix(".") for word in request.resolved.split()]
    paths = [f.path for f in generation.files if any(f"/{f.path}".endswith(f"/{w}") for w in said)]
    if paths:
        return _listed(histories.of_path(record.name, paths[0]))
    symbols = [s for name in request.symbols for s in candidates([generation], name)]
    if symbols:
        return _listed(histories.of_symbol(symbols[0]))
    if not own_terms(request, state.reading):
        return _listed(histories.of_path(record.name))
    found = histories.search(record.name, request.resolved, _LISTED)
    return _searched(found.hits, found.notices)


def _listed(history: History) -> Computed:
    if not (commits := history.commits):
        return Computed("", (), notices=history.notices)
    what = history.symbol.qualified if history.symbol else history.subject
    authors = some_of([f"{as_name(a.name)} ({a.commits:,})" for a in history.authors], _AUTHORS)
    lead = (
        f"{code_span(what)} was last changed on {commits[0].day} by {as_name(commits[0].author)}. "
        f"It has {counted(len(commits), 'commit')} since {commits[-1].day}, by {authors}."
    )
    shown = commits if len(commits) <= _LISTED else (*commits[: _LISTED - 1], commits[-1])
    sentences = tuple(_commit(commit, at in (0, len(shown) - 1)) for at, commit in enumerate(shown))
    closing = "The latest commits, and the first." if len(commits) > _LISTED else ""
    return Computed(lead, sentences, notices=history.notices, closing=closing, chance=_OF_A_PLACE)


def _searched(hits: Sequence[CommitHit], notices: tuple[str, ...]) -> Computed:
    sentences = tuple(_commit(hit.commit, at < 2) for at, hit in enumerate(hits))
    decisive = (NameEvent.INTRODUCED, NameEvent.REMOVED)
    for change in (change for hit in hits[:1] for change in hit.names if change.event in decisive):
        commit = hits[0].commit
        lead = (
            f"{code_span(change.name)} was {change.event} on {commit.day} by "
            f"{as_name(commit.author)}, in commit {code_span(commit.label)}."
        )
        return Computed(lead, sentences, notices=notices, chance=_OF_A_NAME)
    lead = "These are only the commits whose messages are closest to the question."
    return Computed(lead, sentences, notices=notices, chance=_OF_WORDS)


def _commit(commit: Commit, with_body: bool) -> Sentence:
    body = textwrap.shorten(commit.body, _BODY, placeholder=" …") if with_body else ""
    message = one_line(f"{commit.subject.rstrip('.')}. {body}")
    text = f"{code_span(commit.label)}, {commit.day}, {as_name(commit.author)}: {message}"
    return computed(text, Form.ITEM, reason="from the commit")

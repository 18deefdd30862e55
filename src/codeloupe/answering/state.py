"""The one state that travels through the pipeline, and what its nodes may use."""

from dataclasses import dataclass, field, replace
from typing import Any

from codeloupe.answering.answer import Answer, Choice, Intent, Step
from codeloupe.answering.findings import Finding, Lookup
from codeloupe.answering.graph_answers import GraphAnswer
from codeloupe.answering.intents import Request
from codeloupe.answering.prompting import Prompt
from codeloupe.answering.quoting import Quoter
from codeloupe.grounding.sentences import Sentence
from codeloupe.ingestion.uploads import Uploads
from codeloupe.llm.chat import ChatModel, Usage
from codeloupe.search.searcher import Searcher
from codeloupe.settings import Settings
from codeloupe.storage.catalog import Scope, SourceRecord
from codeloupe.storage.store import Store
from codeloupe.toolbox.graphs import Graphs


@dataclass(frozen=True)
class Toolkit:
    settings: Settings
    searcher: Searcher
    quoter: Quoter
    uploads: Uploads
    store: Store
    graphs: Graphs


@dataclass(frozen=True, kw_only=True)
class State:
    toolkit: Toolkit
    question: str
    scope: Scope
    records: tuple[SourceRecord, ...]
    history: tuple[Answer, ...]

    model: ChatModel | None = None
    """None when no model is chosen, and once the chosen one has failed."""
    request: Request = field(default_factory=lambda: Request(Intent.SEARCH, ""))
    lookups: tuple[Lookup, ...] = ()
    rounds: int = 0
    findings: tuple[Finding, ...] = ()
    mentions: tuple[Sentence, ...] = ()
    graph_answer: GraphAnswer | None = None
    choices: tuple[Choice, ...] = ()
    prompt: Prompt | None = None
    prompt_limit: int = 0
    reply: str = ""
    sentences: tuple[Sentence, ...] = ()
    refusal: str = ""
    """Why the question is declined. Once it is set, the pipeline goes straight to responding."""
    notices: tuple[str, ...] = ()
    usage: Usage = field(default_factory=Usage)
    detail: str = ""
    """What the latest node did. The runner moves it into the trace."""
    trace: tuple[Step, ...] = ()
    answer: Answer | None = None

    def after(self, detail: str, *notices: str, **changes: Any) -> "State":
        told = tuple(dict.fromkeys((*self.notices, *notices)))
        return replace(self, detail=detail, notices=told, **changes)

"""The routes. A handler's docstring is its documentation, and its result is cut to its shape."""

from collections.abc import Generator
from importlib.metadata import version

from codeloupe.answering.model import EventKind
from codeloupe.answering.pipeline import NODES
from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.origins import takeover_of
from codeloupe.interfaces.http import messages, shapes
from codeloupe.interfaces.http.operations import Call, Events, Operations
from codeloupe.interfaces.http.problems import Problem
from codeloupe.planning.model import Plan

OPERATIONS = Operations()
VERSION = version("codeloupe")

_POLL_SECONDS = 0.05
_CHAT = Events(
    {
        "state": messages.StateEvent,
        "token": messages.TokenEvent,
        "done": shapes.Answer,
        "error": Problem,
    }
)


@OPERATIONS.add("GET", "/health", messages.Health)
def health(call: Call, given: messages.Given) -> object:
    """Say that the server is up. It needs no key."""
    return {"version": VERSION}


@OPERATIONS.add("GET", "/sources", list[shapes.Source])
def sources(call: Call, given: messages.Given) -> object:
    """List the sources."""
    return call.bench.sources()


@OPERATIONS.add("POST", "/ingest", messages.IngestStarted)
def ingest(call: Call, given: messages.IngestRequest) -> object:
    """Start indexing or updating a source, in the background."""
    takeover = takeover_of(given.moved, given.replace)
    return {"job_id": call.ingests.start(call.services, given.url, given.name, takeover).job_id}


@OPERATIONS.add("GET", "/ingest/status/{job_id}", messages.IngestStatus)
def ingest_status(call: Call, given: messages.OfJob) -> object:
    """Follow an ingest to its report or its error."""
    return call.ingests.get(given.job_id)


@OPERATIONS.add("POST", "/chat", _CHAT)
def chat(call: Call, given: messages.ChatRequest) -> Generator[tuple[str, object], None, None]:
    """Answer a question as server-sent events. The last is done or error. Hanging up stops it."""
    for event in call.bench.stream(given.message, given.scope, given.conversation):
        if event.kind is EventKind.STATE:
            yield event.kind, {"state": event.text, "doing": NODES[event.text].doing}
        else:
            yield event.kind, event.answer or event


@OPERATIONS.add("POST", "/search", list[shapes.Hit])
def search(call: Call, given: messages.SearchRequest) -> object:
    """Find the passages that best match a query."""
    return call.bench.search(given.query, given.scope, given.k)


@OPERATIONS.add("POST", "/verify", shapes.Verification)
def verify(call: Call, given: messages.VerifyRequest) -> object:
    """Check each sentence of a text against the places that it cites, or against the sources."""
    return call.bench.verify(given.text, given.scope)


@OPERATIONS.add("GET", "/symbols/{repo_id}", list[shapes.Symbol])
def symbols(call: Call, given: messages.SymbolsRequest) -> object:
    """List the definitions in a source's code."""
    return call.bench.symbols(given.repo_id, given.query)


@OPERATIONS.add("GET", "/file-snippet/{repo_id}", messages.Snippet)
def file_snippet(call: Call, given: messages.SnippetRequest) -> object:
    """Read lines as they were indexed. The file on disk is never opened."""
    lines = (given.start_line, given.end_line)
    return call.bench.read(given.repo_id, given.file_path, *lines, given.page)


@OPERATIONS.add("GET", "/diagram/{repo_id}", messages.Diagram)
def diagram(call: Call, given: messages.DiagramRequest) -> object:
    """Draw a symbol's callers and callees in Mermaid."""
    return {"mermaid_code": call.bench.diagram(given.symbol_name, given.repo_id, given.depth)}


@OPERATIONS.add("GET", "/impact/{repo_id}", shapes.Impact)
def impact(call: Call, given: messages.ImpactRequest) -> object:
    """List the callers, tests and entry points that depend on a symbol."""
    return call.bench.impact(given.symbol_name, given.repo_id, given.depth)


@OPERATIONS.add("GET", "/overview/{repo_id}", shapes.Overview)
def overview(call: Call, given: messages.OfSource) -> object:
    """Describe a source's components and workflows."""
    return call.bench.overview(given.repo_id)


@OPERATIONS.add("GET", "/drill/{repo_id}", shapes.Layer)
def drill(call: Call, given: messages.DrillRequest) -> object:
    """Describe the layer of the map under a list of ids."""
    return call.bench.drill(given.repo_id, given.breadcrumbs)


@OPERATIONS.add("GET", "/requirements/{repo_id}", list[shapes.Requirement])
def requirements(call: Call, given: messages.OfSource) -> object:
    """List the requirements in a source's documents."""
    return call.bench.requirements(given.repo_id)


@OPERATIONS.add("POST", "/trace", list[shapes.TraceRow])
def trace(call: Call, given: messages.TraceRequest) -> object:
    """Trace requirements to the code in repo_id: first those given, then those of spec."""
    if not given.requirements and given.spec is None:
        raise CodeloupeError("Give requirements, or the name of a source as spec.")
    found = [] if given.spec is None else call.bench.requirements(given.spec)
    return call.bench.trace([*given.requirements, *found], given.scope)


@OPERATIONS.add("GET", "/plans", list[shapes.PlanSummary])
def plans(call: Call, given: messages.Given) -> object:
    """List the plans, the newest first."""
    return call.services.planner.all()


@OPERATIONS.add("POST", "/plans", shapes.Plan)
def create_plan(call: Call, given: messages.PlanRequest) -> object:
    """Plan a change in steps. It edits nothing. A plan that is in_review waits for approval."""
    planner = call.services.planner
    return _finished(call, planner.plan(given.request, given.repo_id, given.design, wait=False))


@OPERATIONS.add("GET", "/plans/{plan_id}", shapes.Plan)
def plan(call: Call, given: messages.OfPlan) -> object:
    """Read a plan."""
    return call.services.planner.record(given.plan_id).plan


@OPERATIONS.add("POST", "/plans/{plan_id}/approve", shapes.Plan)
def approve_plan(call: Call, given: messages.ApproveRequest) -> object:
    """Let a plan that is in review, or was interrupted, go on to its steps."""
    planner = call.services.planner
    begun = planner.approve(given.plan_id, given.planning_doc, given.answers, wait=False)
    return _finished(call, begun)


@OPERATIONS.add("POST", "/eval/run", messages.EvalStarted, in_query=True)
def run_evaluation(call: Call, given: messages.OfSource) -> object:
    """Start measuring a source on its saved, shipped or freshly drafted golden set. A JSON body
    may stand in for the query."""
    return {"job_id": call.services.evaluator.start(given.repo_id)}


@OPERATIONS.add("GET", "/eval/status/{job_id}", messages.EvalStatus)
def evaluation_status(call: Call, given: messages.OfJob) -> object:
    """Follow an evaluation to its run or its error."""
    job = call.services.evaluator.job(given.job_id)
    return {**vars(job), "job_id": job.id, "error": job.error or None}


def _finished(call: Call, begun: Plan) -> Plan:
    planner = call.services.planner
    while planner.is_running(begun.id):
        if call.hung_up.wait(_POLL_SECONDS):
            planner.stop(begun.id)
            break
    if (record := planner.record(begun.id)).problem:
        raise CodeloupeError(f"The plan {begun.id} is not finished. {record.problem}")
    return record.plan

"""Follows the code from a start, depth first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from codeloupe.evidence import Symbol
from codeloupe.graph.model import Call, How, bare_name, qualified_name
from codeloupe.inventory.assembly.requests import Endpoints
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.findings import ANONYMOUS
from codeloupe.inventory.model import Context, Endpoint, Guard, Request
from codeloupe.languages.modules import closest
from codeloupe.text.wording import counted, some_of
from codeloupe.tools.flows import hooks, signals
from codeloupe.tools.flows.events import handler_at
from codeloupe.tools.flows.index import FlowIndex, index_of, reading
from codeloupe.tools.flows.libraries import is_accessor, library_at_work
from codeloupe.tools.flows.model import Flow, Start, StartKind, Step, StepKind, start_of
from codeloupe.tools.flows.order import deferred_by, in_order, written
from codeloupe.tools.flows.sites import (
    calls_at,
    chain_of,
    enqueuing,
    held_in_field,
    is_getter,
    is_outermost_sender,
    is_own,
    jobs_at,
    method_of_row,
    queries_among,
)
from codeloupe.tools.source_graph import SourceGraph

MAX_DEPTH = 14
MAX_STEPS = 80
_MAX_BODIES = 400
_MAX_IMPLEMENTATIONS = 5


def flow(graph: SourceGraph, start: Start | Symbol, others: Sequence[SourceGraph] = ()) -> Flow:
    """`others` are the sources in which a request may find its endpoint."""
    start = start_of(start) if isinstance(start, Symbol) else start
    with reading:
        walk = _Walk(others)
        found = list(walk.from_start(_Frame(index_of(graph), start.symbol), start))
    steps = _shortened(found)
    gaps = list(walk.gaps())
    if left_out := len(found) - len(steps):
        gaps.append(f"It is cut to {len(steps)} steps, and leaves out {left_out} more.")
    return Flow(start=start, steps=tuple(steps), gaps=tuple(gaps))


@dataclass(frozen=True)
class _Frame:
    """Where the walk is."""

    index: FlowIndex
    caller: str
    depth: int = 0
    is_handler: bool = False
    """The code is given as a handler, so a function that it names is sure to run."""
    is_in_guard: bool = False

    def step(self, kind: StepKind, path: str, line: int, call: str, callee: str = "") -> Step:
        return Step(
            source=self.index.source,
            path=path,
            start_line=line,
            end_line=line,
            depth=self.depth,
            kind=kind,
            caller=self.caller,
            callee=callee,
            call=call,
        )

    def inside(self, step: Step) -> "_Frame":
        caller, is_in_guard = (
            step.callee or self.caller,
            self.is_in_guard or step.kind is StepKind.GUARD,
        )
        return _Frame(self.index, caller, step.depth + 1, is_in_guard=is_in_guard)


class _Walk:
    def __init__(self, others: Sequence[SourceGraph]) -> None:
        self._others = others
        self._seen: set[object] = set()
        self._bodies = 0
        self._cut: dict[str, None] = {}
        self._unresolved: dict[str, None] = {}
        self._unread: dict[str, None] = {}
        self._computed: dict[str, None] = {}
        self._unanswered: dict[str, None] = {}
        self._announced: dict[str, None] = {}
        self._hooked: dict[str, None] = {}

    def gaps(self) -> Iterator[str]:
        if cut := list(self._cut):
            yield f"It is too long to follow further at {some_of(cut, 3)}."
        if names := list(self._unresolved):
            yield f"{counted(len(names), 'call')} could not be resolved: {some_of(names, 3)}."
        if unread := list(self._unread):
            yield f"The code of {some_of(unread, 3)} could not be fully read."
        if computed := list(self._computed):
            yield f"The target of {some_of(computed, 3)} is computed when the program runs."
        if unanswered := list(self._unanswered):
            yield f"No endpoint was found for {some_of(unanswered, 3)}."
        if announced := list(self._announced):
            yield f"What listens to {some_of(announced, 3)} is not followed."
        if hooked := list(self._hooked):
            yield f"The callbacks that a write to {some_of(hooked, 3)} may run are not followed."

    def _is_new(self, *key: object) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def from_start(self, frame: _Frame, start: Start) -> Iterator[Step]:
        index, line = frame.index, (start.path, start.start_line)
        if endpoints := _endpoints_of(index, start):
            yield from self._endpoint(replace(frame, caller=""), endpoints[0])
        elif start.kind is StartKind.REQUEST:
            for request in index.requests.get(line, ()):
                yield from self._request(frame, request, request.framework)
        elif start.kind is StartKind.HANDLER and (handler := handler_at(index, start)):
            yield from self._body(replace(frame, is_handler=True), handler)
        elif start.kind is StartKind.JOB and (inline := _inline_job(index, start)):
            yield from self._body(frame, inline[-1])
        else:
            self._is_new(index.source, start.symbol)
            if not index.definitions(start.symbol):
                self._unread[start.name] = None
            yield from self._definition(frame, start.symbol, hooks.of_job)

    def _endpoint(self, frame: _Frame, endpoint: Endpoint) -> Iterator[Step]:
        index = frame.index
        if not self._is_new(index.source, endpoint):
            return
        handlers = [] if endpoint.handler_lines else index.definitions(endpoint.handler)
        filling = [
            Guard(name=hook.name, symbol=hook.symbol, path=hook.path, line=hook.line)
            for handler in handlers
            for hook in hooks.before(handler)
        ]
        for guard in (*endpoint.guards, *filling):
            yield from self._guard(frame, guard)
        yield from self._injected(frame, endpoint.handler)
        name = "" if endpoint.handler_lines else qualified_name(endpoint.handler)
        place = (endpoint.path, endpoint.start_line)
        step = frame.step(StepKind.ENDPOINT, *place, name or endpoint.name, endpoint.handler)
        yield replace(step, target=endpoint.name)
        if endpoint.handler_lines:
            path = endpoint.handler.partition("::")[0]
            for function in index.functions_on(path, *endpoint.handler_lines)[-1:]:
                yield from self._body(frame.inside(step), function)
        elif handlers:
            self._is_new(index.source, endpoint.handler)
            methods = partial(hooks.of_view, method=endpoint.method)
            yield from self._definition(frame.inside(step), endpoint.handler, methods)
        else:
            self._unread[f"the handler of {endpoint.name}"] = None

    def _guard(self, frame: _Frame, guard: Guard) -> Iterator[Step]:
        is_inline = guard.name == ANONYMOUS  # its symbol is the definition around it
        if not self._is_new(frame.index.source, guard if is_inline else guard.symbol or guard.name):
            return
        step = frame.step(StepKind.GUARD, guard.path, guard.line, guard.name, guard.symbol)
        yield step
        if is_inline:
            for function in frame.index.functions_from(guard.path, guard.line)[:1]:
                yield from self._body(frame.inside(step), function)
        else:
            yield from self._definition(frame.inside(step), guard.symbol, hooks.of_guard)

    def _injected(self, frame: _Frame, symbol: str) -> Iterator[Step]:
        """The functions whose results a framework passes to a function."""
        for use in frame.index.injected.get(symbol, ()):
            is_parameter = use.name != bare_name(use.callee) or use.path.endswith(".py")
            if is_parameter and any(c.is_function for c in frame.index.definitions(use.callee)):
                name = bare_name(use.callee)
                guard = Guard(name=name, symbol=use.callee, path=use.path, line=use.line)
                yield from self._guard(frame, guard)

    def _definition(
        self, frame: _Frame, symbol: str, methods: Callable[[Code], list[Code]]
    ) -> Iterator[Step]:
        """`methods` gives those of a class that run."""
        yield from self._injected(frame, symbol)
        for code in frame.index.definitions(symbol):
            if not code.is_class:
                yield from self._body(frame, code)
                continue
            for method in methods(code):
                step = frame.step(StepKind.CALL, method.path, method.line, method.name)
                yield from self._enter(frame, replace(step, callee=method.symbol))
            for field in code.fields:
                yield from self._tables(frame, field.value or field, [field.line])

    def _body(self, frame: _Frame, body: Code) -> Iterator[Step]:
        if not self._is_new(body):
            return
        self._bodies += 1
        if frame.depth > MAX_DEPTH or self._bodies > _MAX_BODIES:
            self._cut[qualified_name(frame.caller)] = None
            return
        if body.path in frame.index.incomplete:
            self._unread[body.path] = None
        sites = list(in_order(body))
        queries = queries_among(frame.index, sites)
        querying = {call for query in queries for call in chain_of(query)}
        for site in sites:
            yield from self._site(frame, site, is_query=site in querying)
            yield from self._tables(frame, site, queries.get(site, ()))

    def _site(self, frame: _Frame, site: Code, *, is_query: bool) -> Iterator[Step]:
        index, line = frame.index, (site.path, site.line)
        calls = calls_at(index, site)
        requests = index.requests.get(line, []) if site.is_call else []
        if requests and is_outermost_sender(site):
            for request in requests:
                yield from self._request(frame, request, written(site))
        elif jobs := jobs_at(index, site, calls):
            for job in jobs:
                step = frame.step(StepKind.JOB, *line, enqueuing(site), job.handler)
                yield from self._enter(frame, replace(step, target=job.name))
        elif site.is_call and (deferred := deferred_by(site)):
            step = frame.step(StepKind.CALL, *line, written(site), deferred[0].symbol)
            if self._is_new(deferred[0], StepKind.CALL):
                yield step
                for part in deferred:
                    inside = replace(frame.inside(step), is_handler=part is deferred[0])
                    yield from self._body(inside, part)
        elif calls and (not is_query or is_own(index, site)):
            yield from self._calls(frame, site, calls)
        elif site.is_call and not requests and (not is_query or hooks.run_by(site)):
            yield from self._unlinked(frame, site)

    def _calls(self, frame: _Frame, site: Code, calls: list[Call]) -> Iterator[Step]:
        if len(calls) > _MAX_IMPLEMENTATIONS:
            self._cut[written(site)] = None
        for call in calls[:_MAX_IMPLEMENTATIONS]:
            step = frame.step(StepKind.CALL, site.path, site.line, written(site), call.callee)
            is_handler = frame.is_handler and call.how is How.REFERENCE
            step = replace(step, possible=call.possible and not is_handler)
            steps = list(self._enter(frame, step))
            is_minor = call.how in (How.CONSTRUCTOR, How.PROPERTY) or is_getter(frame.index, call)
            is_inline = call.how is How.REFERENCE and call.callee.startswith(f"{frame.caller}.")
            if len(steps) > 1 or not (is_minor or is_inline):
                yield from steps

    def _enter(self, frame: _Frame, step: Step) -> Iterator[Step]:
        if self._is_new(frame.index.source, step.callee):
            yield step
            yield from self._definition(frame.inside(step), step.callee, hooks.of_job)

    def _unlinked(self, frame: _Frame, call: Code) -> Iterator[Step]:
        """A call that the graph ties to no definition."""
        text, line = written(call), (call.path, call.line)
        if kind := frame.index.computed.get(line):
            self._computed[f"the {kind} at {call.path}:{call.line}"] = None
        if frame.is_in_guard and call.callee.resolve().is_parameter:
            return  # it hands over to the next guard, or to the handler
        local = call.callee.resolve() if call.callee.is_name else call.absent
        if local.is_function:
            yield from self._body(frame, local)
        elif (held := held_in_field(frame.index, call)) is not None:
            given = [Call(frame.caller, each, call.name, call.line, How.REFERENCE) for each in held]
            yield from self._calls(frame, call, given)
            if not held:
                self._unresolved[text] = None
        elif called_back := hooks.run_by(call):
            for method in called_back:
                step = frame.step(StepKind.CALL, *line, text, method.symbol)
                yield from self._enter(frame, replace(step, possible=len(called_back) > 1))
        else:
            yield from self._foreign(frame, call)

    def _foreign(self, frame: _Frame, call: Code) -> Iterator[Step]:
        """A call that leaves the source, or of which nothing is known."""
        text, line = written(call), (call.path, call.line)
        if signals.announces(call):
            self._announced[text] = None
        if hooks.is_dispatch(call):
            self._unresolved[text] = None
        elif method := method_of_row(call):
            guessed = Call(frame.caller, method.symbol, call.name, call.line, How.NAME)
            yield from self._calls(frame, call, [guessed])
        elif library := library_at_work(call, text):
            is_last = not (call.chained and library_at_work(call.chained, text))
            if is_last and self._is_new(frame.index.source, frame.caller, text):
                yield replace(frame.step(StepKind.OUTSIDE, *line, text), target=library)
        elif call.receiver and (guess := frame.index.only_method_named(call.name, call.file)):
            guessed = Call(frame.caller, guess, call.name, call.line, How.NAME)
            yield from self._calls(frame, call, [guessed])
        elif (call.symbol, call.name) in frame.index.unresolved and not is_accessor(call.name):
            self._unresolved[text] = None

    def _tables(self, frame: _Frame, site: Code, lines: Sequence[int]) -> Iterator[Step]:
        """One step for all that a query reads, and one for all that it writes."""
        uses = [use for line in lines for use in frame.index.tables.get((site.path, line), ())]
        for kind in dict.fromkeys(kind for kind, _ in uses):
            tables = {table.name: table for each, table in uses if each is kind}
            model = next(iter(tables.values())).model if len(tables) == 1 else ""
            # In `user().comments().create(…)`, the last call is the one that writes.
            is_lead_in = kind is StepKind.WRITE and site.is_call and not site.arguments
            target, text = ", ".join(tables), written(chain_of(site)[-1] if is_lead_in else site)
            for table in tables.values() if kind is StepKind.WRITE else ():
                if self._is_new(table) and signals.has_callbacks(frame.index.project, table):
                    self._hooked[table.name] = None
            if self._is_new(frame.index.source, frame.caller, text, kind, target):
                step = frame.step(kind, site.path, min(site.line, *lines), text, model)
                yield replace(step, end_line=max(site.line, *lines), target=target)

    def _request(self, frame: _Frame, request: Request, call: str) -> Iterator[Step]:
        if not self._is_new(request):
            return
        step = frame.step(StepKind.REQUEST, request.path, request.start_line, call)
        step = replace(step, target=request.name)
        if named := frame.index.endpoint_named(request.endpoint):
            nearest = closest([each.path for each in named], request.path)[0]
            endpoint = next(each for each in named if each.path == nearest)
            yield replace(step, callee=endpoint.handler)
            yield from self._endpoint(frame.inside(step), endpoint)
            return
        for other in self._others if request.route != "/" else ():
            served = Endpoints(other.inventory.of_type(Endpoint))
            if remote := served.reached(request.method, request.route, "", request.host):
                # Only the method and the path say that the request is meant for that source.
                yield replace(step, callee=remote.handler, possible=True)
                inside = _Frame(index_of(other), frame.caller, frame.depth + 1)
                yield from self._endpoint(inside, remote)
                return
        if request.context is Context.OUTSIDE:
            target = f"{request.method} {request.host}{request.route}"
            yield replace(step, kind=StepKind.OUTSIDE, target=target)
        else:
            self._unanswered[request.name] = None
            yield step


def _endpoints_of(index: FlowIndex, start: Start) -> list[Endpoint]:
    """A handler that is asked for by its name runs behind its guards too."""
    if start.kind is StartKind.ENDPOINT:
        place = (start.name, start.path, start.start_line)
        return [e for e in index.endpoints if (e.name, e.path, e.start_line) == place]
    if start.kind is not StartKind.DEFINITION:
        return []
    return [
        each
        for each in index.endpoints
        if (each.handler == start.symbol and not each.handler_lines)
        or (each.name, each.handler.partition("::")[0]) == (start.name, start.path)
    ]


def _inline_job(index: FlowIndex, start: Start) -> list[Code]:
    """The function literal that a job is registered with."""
    if any(c.is_function and c.line >= start.start_line for c in index.definitions(start.symbol)):
        return []
    functions = index.functions_from(start.path, start.start_line)
    return [f for f in functions[:1] if not f.name and f.start_line <= start.end_line + 1]


def _shortened(steps: list[Step]) -> list[Step]:
    """Keep the ways to requests, tables, libraries and jobs, and then the shallowest calls."""
    if len(steps) <= MAX_STEPS:
        return steps
    leading: set[int] = set()
    above: list[int] = []
    for number, step in enumerate(steps):
        above[step.depth :] = [number]
        if step.kind is not StepKind.CALL:
            leading.update(above)
    ranked = sorted(range(len(steps)), key=lambda at: (at not in leading, steps[at].depth))
    return [steps[at] for at in sorted(ranked[:MAX_STEPS])]

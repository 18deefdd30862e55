"""What one call in the code stands for: a callee, a query, a request or a job."""

from codeloupe.graph.model import Call, How
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.types import chain
from codeloupe.inventory.model import Command
from codeloupe.tools.flows.index import FlowIndex
from codeloupe.tools.flows.libraries import is_accessor
from codeloupe.tools.flows.order import written

_ENQUEUES = ("add", "enqueue", "send_task", "schedule", "now", "createJob")
_OF_TASKS = ("delay", "delay_on_commit", "apply_async", "send", "enqueue", "schedule", "s", "si")
_BUILDERS = ("select", "insert", "update", "delete", "text", "col")


def calls_at(index: FlowIndex, site: Code) -> list[Call]:
    """What a call or a name reaches. An interface's method gives way to its implementations."""
    named = [c for c in index.calls.get((site.path, site.line), ()) if c.name == site.name]
    is_read = (How.REFERENCE, How.PROPERTY)
    if not site.is_call:
        named = [call for call in named if call.how in is_read]
    by_callee = {c.callee: c for c in sorted(named, key=lambda call: not call.possible)}
    calls = [c for c in by_callee.values() if c.how is not How.NAME]
    if settled := [call for call in calls if call.how is How.INJECTED]:
        return settled
    overrides = [call for call in calls if call.how is How.OVERRIDE]
    concrete = [call for call in calls if not overrides or _has_body(index, call.callee)]
    return sorted(concrete or calls, key=lambda call: call.possible)


def _has_body(index: FlowIndex, symbol: str) -> bool:
    return any(
        (code.child("body") or code.child("(function_body)") or not code.is_function)
        and not code.decorator("abstractmethod")
        for code in index.definitions(symbol)
    )


def is_getter(index: FlowIndex, call: Call) -> bool:
    in_class = any(code.enclosing_class for code in index.definitions(call.callee))
    return in_class and is_accessor(call.name)


def queries_among(index: FlowIndex, sites: list[Code]) -> dict[Code, list[int]]:
    """The calls that read or write tables, each with the lines on which the inventory has them."""
    by_line: dict[int, Code] = {}
    for site in sites:
        for line in range(site.line, site.end_line + 1) if site.is_call else (site.line,):
            if (site.path, line) in index.tables and _is_better(index, site, by_line.get(line)):
                by_line[line] = site
    found: dict[Code, list[int]] = {}
    for line, site in by_line.items():
        found.setdefault(_runner(index, site, sites), []).append(line)
    return found


def _is_better(index: FlowIndex, site: Code, known: Code | None) -> bool:
    if known is None:
        return True
    if not site.is_call:
        return site.receiver is known and not known.is_call
    is_value = not known.is_call or known.definition().is_class
    is_weak = is_value or is_own(index, known) or _builds(known) or _builds(site)
    return is_weak and not is_own(index, site)


def is_own(index: FlowIndex, call: Code) -> bool:
    """Whether it runs code of the source, which a repository's declared method does not."""
    return any(_has_body(index, each.callee) for each in calls_at(index, call))


def _builds(call: Code) -> bool:
    """Whether a chain of calls only writes a query down, as `select(User).where()` does."""
    while call.receiver.is_call:
        call = call.receiver
    return call.name in _BUILDERS and call.origin.startswith(("sqlalchemy", "sqlmodel"))


def _runner(index: FlowIndex, site: Code, sites: list[Code]) -> Code:
    """A query that is kept in a variable runs in the call that is given that variable."""
    if site.is_call and not _builds(site):
        return site
    kept = next((each.target for each in site.ancestors() if each.target), site.absent)
    for call in sites[sites.index(site) + 1 :]:
        is_given = any(
            each.contains(site) or (kept.is_name and each.text == kept.text)
            for each in call.arguments
        )
        if is_given and not _builds(call) and not is_own(index, call):
            return call
    return site


def held_in_field(index: FlowIndex, call: Code) -> list[str] | None:
    """For `self.send()`, the functions that its class is given for that field. Else None."""
    is_on_self = call.receiver.text in ("self", "this", "$this")
    given = call.callee.resolve() if is_on_self and call.callee.is_member else call.absent
    if not given.is_parameter:
        return None
    passed = (
        given.passed_by(site).resolve()
        for made in index.constructions.get(given.enclosing_function.symbol, ())
        for site in index.project.file(made.path).calls(made.name)
        if site.line == made.line
    )
    return list(dict.fromkeys(each.symbol for each in passed if each.is_function and each.name))


def method_of_row(call: Code) -> Code:
    """A model's own method, on what a library's query gave: `Article.create().attachTags()`."""
    made = call.receiver.resolve()
    while made.is_call and made.receiver:
        made = made.receiver
    found = made.class_of().member(call.name)
    return found if found.is_function and found.child("body") else call.absent


def chain_of(call: Code) -> list[Code]:
    """The calls that are made one on the result of another, of which this is one."""
    while call.receiver.is_call:
        call = call.receiver
    return chain(call)


def is_outermost_sender(call: Code) -> bool:
    """Of the calls on a request's line, the one that sends it takes the others as arguments."""
    outer = call.parent.parent if not call.parent.is_call else call.parent
    return not (outer.is_call and outer.line == call.line and call in outer.arguments)


def jobs_at(index: FlowIndex, site: Code, calls: list[Call]) -> list[Command]:
    if not index.jobs:
        return []
    passed = {call.callee for call in calls if call.how is How.REFERENCE}
    if site.is_call and site.name in _OF_TASKS:
        passed.add(site.receiver.definition().symbol)
    texts = (each.string() for each in site.arguments[:1]) if site.is_call else ()
    names = {text for text in texts if text and site.name in _ENQUEUES}
    return [
        job
        for job in index.jobs
        if job.handler in passed
        or job.name.rpartition(": ")[2] in names
        or (site.is_call and (job.path, job.start_line) == (site.path, site.line) and not calls)
    ]


def enqueuing(site: Code) -> str:
    """`send.delay`, where the site is only `send`."""
    return written(site.chained or site) if not site.is_call else written(site)

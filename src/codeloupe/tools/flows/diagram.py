"""A flow as a Mermaid sequence diagram. Names appear only in escaped labels."""

from pathlib import PurePosixPath

from codeloupe.graph.mermaid import escape
from codeloupe.graph.model import path_of
from codeloupe.tools.flows.model import Flow, Step, StepKind

_Participant = tuple[str, str]
"""What tells it from the others, and its label."""

_DATABASE = ("database", "Database")
_LIBRARIES = ("libraries", "Libraries")
_VERBS = {StepKind.READ: "read", StepKind.WRITE: "write"}


def sequence_diagram(flow: Flow) -> str:
    """A column for each file, host, and the database. Arrows are numbered as the steps are."""
    is_served = any(s.kind is StepKind.ENDPOINT and not s.depth for s in flow.steps)
    first = ("client", "Client") if is_served else _file(flow.start.source, flow.start.path)
    keys = {first: "p0"}
    running, arrows = [first], []
    for number, step in enumerate(flow.steps, 1):
        sender = running[step.depth]
        receiver = _receiver(step)
        # The client sends what guards and a handler receive.
        running[step.depth + 1 :] = [sender if step.kind is StepKind.REQUEST else receiver]
        key = keys.setdefault(receiver, f"p{len(keys)}")
        arrow = ("--" if step.possible else "-") + (")" if step.kind is StepKind.JOB else ">>")
        arrows.append(f"{keys[sender]}{arrow}{key}: {number}. {_label(_message(step))}")
    columns = [f"participant {key} as {_label(name)}" for (_, name), key in keys.items()]
    return "\n    ".join(["sequenceDiagram", *columns, *arrows])


def _receiver(step: Step) -> _Participant:
    if step.kind in _VERBS:
        return _DATABASE
    if step.kind is StepKind.OUTSIDE:
        host = step.target.partition(" ")[2].partition("/")[0]
        return (f"host {host}", host) if host else _LIBRARIES
    if step.kind is StepKind.REQUEST:
        return _file(step.source, step.path)
    return _file(step.source, path_of(step.callee) or step.path)


def _file(source: str, path: str) -> _Participant:
    file = PurePosixPath(path)
    is_unnamed = file.stem in ("__init__", "index", "mod", "route", "routes", "views", "main")
    return f"{source}:{path}", "/".join(file.parts[-2:]) if is_unnamed else file.name


def _message(step: Step) -> str:
    if step.kind in _VERBS:
        return f"{_VERBS[step.kind]} {step.target}"
    if step.kind in (StepKind.REQUEST, StepKind.ENDPOINT):
        return step.target if step.kind is StepKind.ENDPOINT else f"send {step.target}"
    if step.kind is StepKind.CALL:
        # Its column says whose it is, unless it is one of several.
        return (step.possible and step.reaches) or step.call.rpartition(".")[2]
    return step.call if step.kind is StepKind.OUTSIDE else f"{step.kind} {step.call}"


def _label(text: str) -> str:
    """A semicolon ends a statement of a sequence diagram."""
    return escape(text.replace(";", "；")).strip() or "…"

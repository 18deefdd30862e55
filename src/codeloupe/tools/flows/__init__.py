"""The way from a button, an endpoint, a command or a job down to tables and outside calls."""

from codeloupe.tools.flows.diagram import sequence_diagram
from codeloupe.tools.flows.model import Flow, Start, StartKind, Step, StepKind, start_of
from codeloupe.tools.flows.starts import flow_starts
from codeloupe.tools.flows.walk import flow

__all__ = [
    "Flow",
    "Start",
    "StartKind",
    "Step",
    "StepKind",
    "flow",
    "flow_starts",
    "sequence_diagram",
    "start_of",
]

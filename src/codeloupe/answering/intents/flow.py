"""Questions on what runs, and in what order: the steps of the flow that fits best."""

import re
from collections.abc import Sequence

from codeloupe.answering.intents.calls import named_definitions
from codeloupe.answering.intents.flow_choice import Fit, fitting_flows
from codeloupe.answering.intents.request import Question, Request
from codeloupe.answering.model import Computed, Intent
from codeloupe.answering.state import State
from codeloupe.errors import CodeloupeError
from codeloupe.graph.model import MODULE_NAME, bare_name, qualified_name
from codeloupe.quoting.model import Wants
from codeloupe.text.markdown import code_span
from codeloupe.text.wording import counted
from codeloupe.tools.flows import Flow, Step, StepKind, sequence_diagram
from codeloupe.verification.model import Form, Sentence, computed

_WANTED_FROM, _SURELY_WANTED = 0.4, 0.8
_NAMED, _NAMED_OF_ANOTHER, _LISTED = 24, 16, 20
_LIBRARY_GUARDS = 2  # the last ones; those before them are on every route
_NEARLY_AS_GOOD = 0.12
_OF_A_NAMED_START, _OF_THE_BEST, _OF_ONE_OF_TWO = 0.85, 0.65, 0.45  # the chance of being right
_OWN = re.compile(r"^\$?(?:self|this)(?:\.|->)")
_VERBS = {
    StepKind.CALL: "calls",
    StepKind.REQUEST: "sends a request with",
    StepKind.READ: "reads with",
    StepKind.WRITE: "writes with",
    StepKind.OUTSIDE: "calls",
    StepKind.JOB: "queues a job with",
}


def recognise(question: Question) -> Request | None:
    if question.reading.wants_odds[Wants.FLOW] < _WANTED_FROM:
        return None
    names = named_definitions(question)
    return Request(Intent.FLOW, question.text, symbols=names, source=question.named_source)


def answer(state: State) -> State:
    try:
        fits = fitting_flows(state)
    except CodeloupeError as error:
        return state.search_instead("The call graph is not available.", str(error))
    if not fits:
        return state.search_instead("No flow fits the question. The text is searched.")
    best, flow = fits[0], fits[0].flow
    rival = next((fit for fit in fits[1:] if _is_rival(fit, best)), None)
    if rival and state.reading.wants_odds[Wants.FLOW] < _SURELY_WANTED:
        return state.search_instead("No one flow fits the question. The text is searched.")
    lead = _in_brief(flow, _NAMED)
    if rival:
        lead += f" The question may also mean this: {_in_brief(rival.flow, _NAMED_OF_ANOTHER)}"
    steps = _shallowest(flow.steps, _LISTED)
    result = Computed(
        lead,
        tuple(_sentence(state, step) for step in steps),
        sequence_diagram(flow),
        closing=_closing(flow, len(steps)),
        chance=_OF_A_NAMED_START if best.is_named else _OF_ONE_OF_TWO if rival else _OF_THE_BEST,
        informs_model=True,
    )
    return state.after(f"Followed {flow.start.name}.", computed=result)


def _is_rival(fit: Fit, best: Fit) -> bool:
    is_inside = fit.flow.start.symbol in {step.callee for step in best.flow.steps}
    return not (best.is_named or is_inside) and fit.score > best.score - _NEARLY_AS_GOOD


def _in_brief(flow: Flow, most: int) -> str:
    names = [_name(step) for step in _shallowest(flow.steps, most)]
    distinct = dict.fromkeys(_OWN.sub("", name) for name in names)
    return f"{code_span(flow.start.name)} runs {' → '.join(map(code_span, distinct))}."


def _name(step: Step) -> str:
    """A handler or a guard with its class, and a call as it is written."""
    is_own = qualified_name(step.callee) not in ("", MODULE_NAME) and step.callee != step.caller
    is_entered = step.kind in (StepKind.GUARD, StepKind.ENDPOINT, StepKind.JOB)
    is_unsaid = bare_name(step.callee) not in step.call
    return qualified_name(step.callee) if is_own and (is_entered or is_unsaid) else step.call


def _shallowest(steps: Sequence[Step], most: int) -> list[Step]:
    """In their order. What happens inside a guard goes first, and then what is deepest."""
    of_libraries = [step for step in steps if step.kind is StepKind.GUARD and not step.callee]
    steps = [step for step in steps if step not in of_libraries[:-_LIBRARY_GUARDS]]
    costs, guard_depth = [], None
    for step in steps:
        if guard_depth is None or step.depth <= guard_depth:
            guard_depth = step.depth if step.kind is StepKind.GUARD else None
        costs.append((guard_depth is not None and step.depth > guard_depth, step.depth))
    return [steps[at] for at in sorted(sorted(range(len(steps)), key=costs.__getitem__)[:most])]


def _sentence(state: State, step: Step) -> Sentence:
    generation = state.resources.graphs.of(step.source).generation
    place = generation.read(step.path, step.start_line, step.end_line, None)
    reached = f" ({code_span(step.reaches)})" if step.reaches else ""
    what = code_span(_OWN.sub("", step.call)) + reached
    if step.kind is StepKind.CALL and step.reaches.endswith(step.call.rpartition(".")[2]):
        what = code_span(step.reaches)
    what += ", possibly" * step.possible
    if step.kind is StepKind.GUARD:
        text = f"The guard {what} runs."
    elif step.kind is StepKind.ENDPOINT:
        text = f"{code_span(_name(step))} handles {code_span(step.target)}."
    else:
        caller = qualified_name(step.caller)
        who = "The handler" if caller in ("", MODULE_NAME) else code_span(caller)
        text = f"{who} {_VERBS[step.kind]} {what}."
    return computed(text, Form.STEP, place, reason="from the flow")


def _closing(flow: Flow, shown: int) -> str:
    said = "Every branch is shown, so not all steps run each time."
    if shown < len(flow.steps):
        said += f" These are {shown} of its {counted(len(flow.steps), 'step')}; Inventory has all."
    return f"{said} It may not be whole. {' '.join(flow.gaps)}" if flow.gaps else said

"""The flow's nodes that turn a request into steps.

If the language model fails, the plan that was computed without it is kept.
"""

from dataclasses import replace

from codeloupe.llm.chat import ModelError
from codeloupe.planning import llm_steps
from codeloupe.planning.context import PlanContext
from codeloupe.planning.document import (
    compute_document,
    design_is_sufficient,
    draft_document,
    use_design,
)
from codeloupe.planning.layers.sibling import with_layers
from codeloupe.planning.model import PlanStatus
from codeloupe.planning.records import PlanRecord, Stage
from codeloupe.planning.steps import compute_steps
from codeloupe.planning.targets import build_targets, related_passages
from codeloupe.text.wording import counted, some_of

_FILES_LOCATED = 6


def bootstrap(context: PlanContext) -> PlanRecord:
    context.log("Reading the manifest, the symbols and the calls")
    files = context.graph.generation.files
    symbols = sum(file.symbols for file in files)
    context.log(f"Found {counted(len(files), 'file')} and {counted(symbols, 'definition')}")
    return replace(context.record, stage=Stage.LOCATE)


def locate(context: PlanContext) -> PlanRecord:
    plan = context.record.plan
    context.log("Locating the change")
    wanted = f"{plan.request}\n\n{plan.design}"[: context.settings.max_question_characters].rstrip()
    locations = context.locator.locate(wanted, plan.source, _FILES_LOCATED)
    related = related_passages(context.resources, plan.source, wanted)
    plan = replace(plan, targets=build_targets(context.graph, locations, related), related=related)
    plan = with_layers(context.graph, plan)
    if plan.targets:
        context.log(f"Located {some_of([target.path for target in plan.targets], 3)}")
    else:
        notice = "Nothing in the source matches the request. Name a file, a symbol or a message."
        plan = replace(plan, notices=(notice,))
    return replace(context.record, plan=plan, stage=Stage.STRATEGY)


def strategy(context: PlanContext) -> PlanRecord:
    before = context.record.plan
    plan = use_design(before) if before.design else compute_document(before)
    try:
        if context.assistant and not (
            before.design and design_is_sufficient(context, context.assistant)
        ):
            context.log("Drafting the planning document")
            plan = draft_document(context, context.assistant)
    except ModelError as error:
        plan = replace(plan, notices=(*plan.notices, f"No model drafted the document. {error}"))
    if not plan.review_flag:
        return replace(context.record, plan=plan, stage=Stage.STEPS)
    context.log("Waiting for your review")
    return replace(
        context.record, plan=replace(plan, status=PlanStatus.IN_REVIEW), stage=Stage.REVIEW
    )


def steps(context: PlanContext) -> PlanRecord:
    plan = replace(
        context.record.plan, steps=compute_steps(context.graph, context.record.plan), steps_by=""
    )
    try:
        if context.assistant:
            written = llm_steps.write_steps(context, context.assistant)
            plan = replace(plan, steps=written, steps_by=context.assistant.name)
    except ModelError as error:
        notice = f"The steps were computed, not written by a model. {error}"
        plan = replace(plan, notices=tuple(dict.fromkeys((*plan.notices, notice))))
    context.log(f"Planned {counted(len(plan.steps), 'step')}")
    return replace(
        context.record, plan=replace(plan, status=PlanStatus.READY), stage=Stage.GO_AHEAD
    )

"""The nodes from a request to its steps. Where the model fails, the computed plan stands."""

from dataclasses import replace

from codeloupe.llm.chat import ModelError
from codeloupe.planning import llm_steps
from codeloupe.planning.context import PlanContext
from codeloupe.planning.document import drafted, is_sufficient, passed_through, without_model
from codeloupe.planning.model import PlanStatus
from codeloupe.planning.records import Record, Stage
from codeloupe.planning.steps import computed_steps
from codeloupe.planning.targets import on_the_subject, survey
from codeloupe.text.wording import counted, some_of

_FILES_LOCATED = 6


def bootstrap(job: PlanContext) -> Record:
    job.say("Reading the manifest, the symbols and the calls")
    files = job.graph.generation.files
    symbols = sum(file.symbols for file in files)
    job.say(f"Found {counted(len(files), 'file')} and {counted(symbols, 'definition')}")
    return replace(job.record, stage=Stage.LOCATE)


def locate(job: PlanContext) -> Record:
    plan = job.record.plan
    job.say("Locating the change")
    wanted = f"{plan.request}\n\n{plan.design}"[: job.settings.max_question_characters].rstrip()
    locations = job.locator.locate(wanted, plan.source, _FILES_LOCATED)
    related = on_the_subject(job.resources, plan.source, wanted)
    plan = replace(plan, targets=survey(job.graph, locations, related), related=related)
    if plan.targets:
        job.say(f"Located {some_of([target.path for target in plan.targets], 3)}")
    else:
        notice = "Nothing in the source matches the request. Name a file, a symbol or a message."
        plan = replace(plan, notices=(notice,))
    return replace(job.record, plan=plan, stage=Stage.STRATEGY)


def strategy(job: PlanContext) -> Record:
    before = job.record.plan
    plan = passed_through(before) if before.design else without_model(before)
    try:
        if job.assistant and not (before.design and is_sufficient(job, job.assistant)):
            job.say("Drafting the planning document")
            plan = drafted(job, job.assistant)
    except ModelError as error:
        plan = replace(plan, notices=(*plan.notices, f"No model drafted the document. {error}"))
    if not plan.review_flag:
        return replace(job.record, plan=plan, stage=Stage.STEPS)
    job.say("Waiting for your review")
    return replace(job.record, plan=replace(plan, status=PlanStatus.IN_REVIEW), stage=Stage.REVIEW)


def steps(job: PlanContext) -> Record:
    plan = replace(job.record.plan, steps=computed_steps(job.graph, job.record.plan), steps_by="")
    try:
        if job.assistant:
            written = llm_steps.written_steps(job, job.assistant)
            plan = replace(plan, steps=written, steps_by=job.assistant.name)
    except ModelError as error:
        notice = f"The steps were computed, not written by a model. {error}"
        plan = replace(plan, notices=tuple(dict.fromkeys((*plan.notices, notice))))
    job.say(f"Planned {counted(len(plan.steps), 'step')}")
    return replace(job.record, plan=replace(plan, status=PlanStatus.READY), stage=Stage.GO_AHEAD)

"""The planning document: the user's own design, a model's draft, or a computed summary."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from codeloupe.errors import CodeloupeError
from codeloupe.evidence import Excerpt
from codeloupe.graph.model import path_of
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import Message
from codeloupe.llm.tokens import if_within
from codeloupe.planning.context import PlanContext
from codeloupe.planning.model import Complexity, Layer, Plan, Sibling, Target
from codeloupe.planning.prompt_budget import (
    located_excerpts,
    messages,
    truncate_middle,
    with_evidence,
)
from codeloupe.text.markdown import bullets, code_block, code_span, escape_line, section
from codeloupe.text.wording import counted, some_of, valid_text
from codeloupe.text.words import word_lines
from codeloupe.verification.dependents import without_dependents
from codeloupe.verification.model import Sentence, Verdict

_MOST_ITEMS = 10
_EMPTY_ITEMS = {"", *word_lines("planning_empty_items")}
_escaped = partial(escape_line, links_only=True)


def _as_texts(value: object) -> list[str]:
    """Small models give a lone string, null, or objects where a list of strings was asked for."""
    items = value if isinstance(value, list) else [value or ""]
    texts = (" ".join(map(str, i.values())) if isinstance(i, dict) else str(i) for i in items)
    lines = (" ".join(valid_text(text).split()) for text in texts)
    return list(dict.fromkeys(t for t in lines if t.lower().removesuffix(".") not in _EMPTY_ITEMS))


Texts = Annotated[list[str], BeforeValidator(_as_texts)]


class _Draft(BaseModel):
    today: Texts = []
    approach: Texts = Field(min_length=1)
    assumptions: Texts = []
    decisions: Texts = []
    questions: Texts = []
    complexity: object = None


def use_design(plan: Plan) -> Plan:
    return replace(plan, planning_doc=plan.design, complexity_flag=Complexity.CODE_NOW)


def design_is_sufficient(context: PlanContext, assistant: Assistant) -> bool:
    """Only a plain "insufficient" sends a design to be redrafted. One too long to judge passes."""
    plan = context.record.plan
    context.log("Reading the design document")

    def prompt(limit: int) -> list[Message] | None:
        request = truncate_middle(plan.request, limit // 5)
        built = messages(assistant, "plan_design", request=request, design=plan.design)
        return if_within(built, limit)

    if prompt(assistant.prompt_tokens) is None:
        return True
    return not assistant.complete(prompt).text.lower().lstrip("*`\"' \n").startswith("insufficient")


def draft_document(context: PlanContext, assistant: Assistant) -> Plan:
    plan = context.record.plan
    shown: dict[int, Excerpt] = {}

    def prompt(limit: int) -> list[Message] | None:
        request, design = (
            truncate_middle(plan.request, limit // 4),
            truncate_middle(plan.design, limit // 6),
        )
        values = {"request": request, "design": design, "targets": plan.targets}
        built, evidence = with_evidence(
            located_excerpts(plan),
            limit,
            lambda evidence: messages(assistant, "plan_draft", evidence=evidence, **values),
        )
        shown.clear()
        shown.update(evidence)
        return built

    draft = assistant.structured(prompt, _Draft)
    today = "\n\n".join(draft.today[:_MOST_ITEMS])
    judged = context.checker.judged(context.checker.reply(today, shown) if today else ())
    claims = without_dependents(judged.sentences)
    kept = [claim for claim in claims if not claim.is_removed]
    notices = (*plan.notices, judged.notice) if judged.notice else plan.notices
    if dropped := len(claims) - len(kept):
        notices += (f"Left out {counted(dropped, 'statement')} that the code does not support.",)
    review = bool(draft.decisions or draft.questions)
    is_simple = draft.complexity == Complexity.CODE_NOW and not review
    return replace(
        plan,
        planning_doc=_document(plan, draft, kept),
        citations=tuple(dict.fromkeys(place for claim in kept for place in claim.citations)),
        questions=tuple(draft.questions[:_MOST_ITEMS]),
        complexity_flag=Complexity.CODE_NOW if is_simple else Complexity.PLAN_FIRST,
        review_flag=review,
        drafted_by=assistant.name,
        notices=notices,
    )


def _document(plan: Plan, draft: _Draft, today: list[Sentence]) -> str:
    def listed(title: str, items: list[str]) -> str:
        return section(title, bullets([_escaped(item) for item in items[:_MOST_ITEMS]]))

    parts = (
        section("The code today", bullets([_cited(claim) for claim in today])),
        listed("Approach", draft.approach),
        listed("Assumptions", draft.assumptions),
        listed("Decisions to review", draft.decisions),
        section("The design that was given", plan.design and code_block(plan.design.strip())),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _cited(claim: Sentence) -> str:
    marks = [code_span(place.label) for place in claim.citations]
    marks += [] if claim.verdict is Verdict.SUPPORTED else [claim.verdict]
    return _escaped(claim.text) + (f" ({', '.join(marks)})" if marks else "")


def compute_document(plan: Plan) -> Plan:
    likely = [target for target in plan.targets if target.likely]
    users = {path_of(caller.id) for target in likely for caller in target.callers}
    is_simple = len(likely) == 1 and len(users - {likely[0].path}) <= 2
    scope = bullets([_scope(target) for target in likely]) or "Nothing was located."
    risks = _column_risks(plan.sibling) if plan.sibling else [r for t in likely for r in _risks(t)]
    parts = (
        section("Scope", _reading(plan.sibling) if plan.sibling else "", scope),
        section("Risks", bullets(risks)),
    )
    return replace(
        plan,
        planning_doc="\n\n".join(filter(None, parts)) + "\n",
        complexity_flag=Complexity.CODE_NOW if is_simple else Complexity.PLAN_FIRST,
    )


def _reading(sibling: Sibling) -> str:
    return (
        f"The request was read as a new column of the table {code_span(sibling.table)}. These are "
        f"the files that handle its column {code_span(sibling.column)}, and the new one may not "
        "need them all."
    )


def _column_risks(sibling: Sibling) -> list[str]:
    risks = ["Existing rows have no value for it: allow null, or give it a default."]
    if not sibling.tests:
        risks.append(f"No test was found that uses {code_span(sibling.column)}.")
    return risks


def _scope(target: Target) -> str:
    if target.layer is Layer.MIGRATION:
        return f"A new migration, like {code_span(target.path)}"
    if target.layer is Layer.GENERATED:
        return f"{code_span(target.path)}, to regenerate"
    names = some_of([code_span(symbol.qualified) for symbol in target.symbols], 3)
    return code_span(target.path) + (f": {names}" if names else "")


def _risks(target: Target) -> list[str]:
    path, risks = code_span(target.path), []
    if users := sorted({path_of(caller.id) for caller in target.callers} - {target.path}):
        named = some_of(list(map(code_span, users)), 3)
        risks.append(f"A changed signature or result in {path} also reaches {named}.")
    if target.entry_points:
        ways_in = some_of(list(map(code_span, target.entry_points)), 4)
        risks.append(f"Users reach this part of {path} through {ways_in}.")
    if target.symbols and not target.tests:
        risks.append(f"No test was found that calls these definitions of {path}.")
    return risks


def with_answers(plan: Plan, document: str, answers: Mapping[str, str]) -> str:
    """The document with the user's answers appended, so that later prompts need only it."""
    if unknown := [question for question in answers if question not in plan.questions]:
        raise CodeloupeError(
            f"The plan does not ask {unknown[0]!r}. Use the text of a question as the key."
        )
    said = {question: valid_text(answers.get(question, "")).strip() for question in plan.questions}
    lines = [
        f"{_escaped(question)} **{_escaped(answer) or 'Not answered: take the simplest option.'}**"
        for question, answer in said.items()
    ]
    return f"{document.rstrip()}\n\n{section('Answers', bullets(lines))}\n" if lines else document

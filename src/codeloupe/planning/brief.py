"""Exports a plan as one Markdown file, for a colleague or a coding agent."""

import re
import textwrap
from collections.abc import Sequence
from functools import partial

from codeloupe.evidence import Excerpt, Symbol
from codeloupe.graph.model import path_of, qualified_name
from codeloupe.planning.model import Caller, Plan, PlanStatus, Step, SuggestedCheck, Target
from codeloupe.reading.filetypes import file_type
from codeloupe.text.markdown import bullets, code_block, code_span, escape_line, section
from codeloupe.text.masking import masked
from codeloupe.text.wording import counted, some_of
from codeloupe.verification.presentation import UNCONFIRMED

_CALLERS_LISTED = 8
_TESTS_LISTED = 4
_escaped = partial(escape_line, links_only=True)
_HEADING_OR_FENCE = re.compile(r"(?ms)^(`{3,}|~{3,}).*?^\1|^#(?=#{0,4} )")


def render_brief(plan: Plan, checks: Sequence[SuggestedCheck]) -> str:
    likely = [target for target in plan.targets if target.likely]
    others = [target for target in plan.targets if not target.likely]
    waiting = plan.questions if plan.status is PlanStatus.IN_REVIEW else ()
    commands = "\n".join(check.command for check in checks)
    parts = (
        f"# {_escaped(plan.title)}",
        _provenance(plan),
        bullets([_escaped(notice) for notice in plan.notices]),
        section("Request", code_block(plan.request.strip())),
        _document(plan),
        section("Open questions", bullets([_escaped(question) for question in waiting])),
        section("Steps", "\n".join(map(_step, plan.steps))),
        section("Where the change belongs", *map(_target, likely)),
        section("Also worth a look", bullets([_runner_up(target) for target in others])),
        section("Tests and documentation on the subject", bullets(_related(plan))),
        section("Tests to run", bullets(_tests(likely)), commands and code_block(commands, "sh")),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _provenance(plan: Plan) -> str:
    written = [
        f"{_escaped(model)} wrote the {what}."
        for model, what in ((plan.drafted_by, "planning document"), (plan.steps_by, "steps"))
        if model
    ]
    computed = (
        f"A plan for {code_span(plan.source)}. The locations are ranked guesses from the request's "
        "names and words, and the callers and tests come from static analysis: confirm them first."
    )
    if plan.drafted_by and "unconfirmed)" in plan.planning_doc:
        written.append(f"Where a statement is marked unconfirmed, {UNCONFIRMED}.")
    return " ".join([computed, *written])


def _document(plan: Plan) -> str:
    """A document by the user or a model gets its own section, with its headings demoted."""
    if not (plan.design or plan.drafted_by):
        return plan.planning_doc.strip()
    moved = _HEADING_OR_FENCE.sub(lambda found: found[0] if found[1] else "##", plan.planning_doc)
    return section("Planning document", moved.strip())


def _step(step: Step) -> str:
    files = [code_span(path) + " (new)" * (path in step.new_files) for path in step.files]
    notes = [f"Files: {', '.join(files)}", _escaped(step.rationale)]
    notes += [f"May remove: {', '.join(map(code_span, step.removes))}"] if step.removes else []
    notes += [f"Warning: {_escaped(warning)}" for warning in step.warnings]
    below = textwrap.indent(bullets(list(filter(None, notes))), " " * (len(step.id) + 2))
    return f"{step.id}. **{_escaped(step.title)}**\n{below}"


def _target(target: Target) -> str:
    callers = [_caller(caller) for caller in target.callers[:_CALLERS_LISTED]]
    if more := len(target.callers) - len(callers):
        callers.append(f"and at least {more} more")
    return section(
        code_span(target.path),
        _escaped(target.reason),
        *map(_definition, target.symbols, target.excerpts),
        f"Used by:\n\n{bullets(callers)}" if callers else "",
        level=3,
    )


def _definition(symbol: Symbol, excerpt: Excerpt) -> str:
    hidden = symbol.end_line - excerpt.end_line
    rest = f" ({counted(hidden, 'line')} left out at the end)" if hidden > 0 else ""
    code = code_block(textwrap.dedent(masked(excerpt.text)), file_type(symbol.path).name)
    return f"{code_span(symbol.qualified)}, {symbol.position}{rest}:\n\n{code}"


def _caller(caller: Caller) -> str:
    verb = "may use" if caller.possible else "calls"
    names = code_span(qualified_name(caller.id)), code_span(qualified_name(caller.calls))
    return f"{code_span(caller.line.label)}: {names[0]} {verb} {names[1]}"


def _runner_up(target: Target) -> str:
    names = ", ".join(f"{code_span(s.qualified)} ({s.position})" for s in target.symbols)
    return f"{code_span(target.path)}{names and ': '}{names}. {_escaped(target.reason)}"


def _related(plan: Plan) -> list[str]:
    return [
        code_span(place.label) + (f", in {code_span(place.heading)}" if place.heading else "")
        for place in plan.related
    ]


def _tests(targets: Sequence[Target]) -> list[str]:
    tests = dict.fromkeys(test for target in targets for test in target.tests)
    lines = []
    for path in dict.fromkeys(path for target in targets for path in target.test_files):
        names = [code_span(qualified_name(test)) for test in tests if path_of(test) == path]
        lines.append(code_span(path) + (f": {some_of(names, _TESTS_LISTED)}" if names else ""))
    return lines

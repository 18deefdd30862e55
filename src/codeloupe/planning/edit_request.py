"""Reads a step's files, and asks the language model for the step's edits."""

import re
from collections.abc import Sequence
from dataclasses import replace

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.scan import size_reason
from codeloupe.ingestion.secrets_filter import secret_reason, without_keys
from codeloupe.llm.chat import Message, Reply
from codeloupe.llm.tokens import count_messages
from codeloupe.planning.checks.results import failed
from codeloupe.planning.context import PlanContext
from codeloupe.planning.editing.editor import Files
from codeloupe.planning.editing.paths import content
from codeloupe.planning.editing.textfile import TextFile
from codeloupe.planning.file_views import Focus, fit_files, nearby_signatures
from codeloupe.planning.model import Attempt, CheckResult, Step
from codeloupe.planning.prompt_budget import messages, truncate_middle

_LEAST_FILE_TOKENS = 120


def read_step_files(context: PlanContext, step: Step) -> Files:
    """The step's files as they are in the copy now."""
    workspace, files = context.workspace, dict[str, TextFile | None]()
    included = context.resources.store.catalog.get(context.record.plan.source).included
    for path in step.files:
        data = content(workspace.repository.folder, path)
        if not path.startswith(workspace.root):
            reason = f"it lies outside {workspace.root}"
        elif data is None:
            is_expected = path in step.new_files or _is_made_by_plan(context, path)
            reason = "" if is_expected else "it is no longer in the source, or is in an archive"
        else:
            secret = "" if path in included else secret_reason(path, without_keys(path, data))
            reason = secret or size_reason(path, len(data), context.settings)
        if reason:
            raise CodeloupeError(f"{path} cannot be edited: {reason}. Edit the step, and resume.")
        files[path] = None if data is None else TextFile.of(path, data)
    return files


def request_edits(context: PlanContext, step: Step, files: Files, last: Attempt | None) -> Reply:
    record, assistant = context.record, context.require_assistant()
    plan, results = record.plan, record.change.steps if record.change else ()
    broken = failed(last.checks if last else ()) or failed(_unfixed(context, step))
    errors = "\n\n".join(f"$ {check.command}\n{check.output}" for check in broken)
    focus = Focus(
        step=f"{step.title} {step.rationale}",
        request=f"{plan.request} {plan.planning_doc}",
        located=frozenset(symbol.id for target in plan.targets for symbol in target.symbols),
        errors={path: _lines_named(path, errors) for path in step.files},
    )
    existing = [file for file in files.values() if file]
    nearby = nearby_signatures(context.graph, step.files, focus)

    def prompt(limit: int) -> list[Message] | None:
        values = {
            "request": truncate_middle(plan.request, limit // 12),
            "document": truncate_middle(plan.planning_doc, limit // 10),
            "step": replace(step, rationale=truncate_middle(step.rationale, limit // 12)),
            "later": truncate_middle(
                "; ".join(s.title for s in record.open_steps[1:]), limit // 40
            ),
            "earlier": truncate_middle(_added([r.diff for r in results if r.done]), limit // 10),
            "nearby": truncate_middle(nearby, limit // (20 if last else 10), head_share=1),
            "last_reply": truncate_middle(last.reply, limit // 8) if last else "",
            "problem": truncate_middle(last.problem, limit // 20) if last else "",
            "errors": truncate_middle(errors, limit // 7, head_share=0.25),
        }

        def built(shown: dict[str, str]) -> list[Message]:
            listed = {path: shown.get(path, "") if files[path] else None for path in step.files}
            return messages(assistant, "plan_edit", files=listed, **values)

        room = limit - count_messages(built({})) - len(files)
        while room >= _LEAST_FILE_TOKENS * len(existing):
            candidate = built(fit_files(existing, focus, room, context.outline))
            if (excess := count_messages(candidate) - limit) <= 0:
                return candidate
            room -= excess
        return None

    return assistant.verbatim(prompt)


def _is_made_by_plan(context: PlanContext, path: str) -> bool:
    return any(path in (*step.new_files, *step.removes) for step in context.record.plan.steps)


def _unfixed(context: PlanContext, step: Step) -> Sequence[CheckResult]:
    change = context.record.change
    return change.checks if change and step.fixes_checks else ()


def _lines_named(path: str, errors: str) -> list[int]:
    name = re.escape(path.rpartition("/")[2])
    return [int(number) for number in re.findall(rf'\b{name}(?:[:(]|", line )(\d{{1,7}})', errors)]


def _added(diffs: Sequence[str]) -> str:
    """What earlier steps wrote, which this one may need to call."""
    lines = (line for diff in diffs for line in diff.split("\n") if line.startswith("+"))
    return "\n".join(re.sub(r"^\+\+\+ b/(.*)|^\+", _heading, line) for line in lines)


def _heading(found: re.Match[str]) -> str:
    return f"In {found[1]}:" if found[1] else ""

"""A plan's steps: the list, each one's diff and checks, and the editor."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from codeloupe.planning.decisions import EDITABLE
from codeloupe.planning.model import Attempt, CheckResult, CheckStatus, Step, StepResult
from codeloupe.planning.records import Record
from codeloupe.ui.messages import show_warnings
from codeloupe.ui.plan_parts import Look, act
from codeloupe.ui.session import services
from codeloupe.ui.widgets import literal, plain, statement

_DIFF_LINES = 1500
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_KINDS = {"+": "added", "-": "removed"}
_CHECKS = {
    CheckStatus.PASSED: Look("passed", ":material/check_circle:", "green"),
    CheckStatus.FAILED: Look("failed", ":material/cancel:", "red"),
    CheckStatus.FAILED_BEFORE: Look("fails as it did before", ":material/warning:", "orange"),
}


def show_steps(record: Record, running: bool) -> None:
    plan = record.plan
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Steps", anchor=False, width="content")
        plain(f"Written by {plan.steps_by}" if plan.steps_by else "In dependency order", "muted")
        st.space("stretch")
        if plan.status in EDITABLE and not running and st.button("Edit", icon=":material/edit:"):
            st.session_state["edited-steps"] = list(enumerate(record.open_steps))
            _edit(plan.id)
    results = {result.id: result for result in (record.change.steps if record.change else ())}
    for step in plan.steps:
        with st.container(border=True, gap="xsmall"):
            _show_step(step, results.get(step.id))
    if not plan.steps:
        st.caption("There are no steps yet. Press Edit to add one.")


def _show_step(step: Step, result: StepResult | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        statement(f"{step.id}. {step.title}", "plan-step")
        if result:
            st.badge("Done" if result.done else "Failed", color="green" if result.done else "red")
    files = "".join(
        f"<span>{html.escape(path)}{'<b>new</b>' * (path in step.new_files)}</span>"
        for path in step.files
    )
    st.html(f'<div class="plan-files">{files}</div>')
    statement(step.rationale, "muted")
    if step.removes:
        plain(f"May remove: {', '.join(step.removes)}", "muted")
    show_warnings(step.warnings)
    if result:
        for number, attempt in enumerate(result.attempts[:-1], 1):
            with st.expander(f"Attempt {number} was thrown away", type="compact"):
                _show_attempt(attempt)
        if len(result.attempts) > 1:
            st.caption(f"Attempt {len(result.attempts)} {'was kept' if result.done else 'failed'}")
        _show_attempt(result.attempts[-1])


def _show_attempt(attempt: Attempt) -> None:
    if attempt.problem:
        statement(attempt.problem, "plan-problem")
    show_warnings(attempt.warnings)
    if attempt.diff:
        st.html(f'<div class="listing plan-diff">{"".join(_diff_rows(attempt.diff))}</div>')
    elif attempt.problem:
        st.code(attempt.reply, language=None, height=min(300, 60 + 22 * attempt.reply.count("\n")))
    show_checks(attempt.checks)


def show_checks(checks: Sequence[CheckResult]) -> None:
    for check in checks:
        look = _CHECKS[check.status]
        outcome = "timed out" if check.exit_code is None else look.label
        label = f"{literal(check.command)} · {outcome} · {check.seconds:g} s"
        with st.expander(f":{look.colour}[{look.icon}] {label}", type="compact"):
            output = html.escape(check.output or "It printed nothing.")
            st.html(f'<pre class="listing plan-output">{output}</pre>')


def _diff_rows(diff: str) -> list[str]:
    rows, old, new, left, name = [], 0, 0, 0, ""
    lines = diff.removesuffix("\n").split("\n")
    for line in lines[:_DIFF_LINES]:
        text = html.escape(line)
        if left:  # counted, since a removed line may itself begin with two dashes
            kind = _KINDS.get(line[:1], "same")
            number = old if kind == "removed" else new
            rows.append(f'<div class="line {kind}" data-line="{number}"><span>{text}</span></div>')
            old, new = old + (kind != "added"), new + (kind != "removed")
            left -= 2 if kind == "same" else 1
        elif hunk := _HUNK.match(line):
            old, new, left = int(hunk[1]), int(hunk[3]), int(hunk[2] or 1) + int(hunk[4] or 1)
            rows.append('<div class="hunk"></div>')
        elif line.startswith("--- "):
            name = text[len("--- a/") :]
        else:
            shown = f"{name} (deleted)" if line == "+++ /dev/null" else text[len("+++ b/") :]
            rows.append(f'<div class="file">{shown}</div>')
    if len(lines) > _DIFF_LINES:
        rows.append('<div class="file">The rest is in the patch.</div>')
    return rows


@st.dialog("Edit the steps", width="large")
def _edit(plan_id: str) -> None:
    """Each row keeps its number as its key, so that what was typed moves with it."""
    rows: list[tuple[int, Step]] = st.session_state["edited-steps"]
    st.caption("Finished steps stay as they are. A path that does not exist becomes a new file.")
    edited = [_step_fields(rows, position) for position in range(len(rows))]
    with st.container(horizontal=True):
        saved = st.button("Save", type="primary")
        blank = (max((key for key, _ in rows), default=0) + 1, Step(id="", title="", files=[]))
        st.button("Add a step", icon=":material/add:", on_click=rows.append, args=(blank,))
    if saved:
        act(lambda: services().planner.edit_steps(plan_id, edited))


def _step_fields(rows: list[tuple[int, Step]], position: int) -> Step:
    key, step = rows[position]

    def button(label: str, icon: str, **options: Any) -> None:
        st.button(label, icon=f":material/{icon}:", key=f"step-{icon}-{key}", **options)

    def move_up() -> None:
        rows.insert(position - 1, rows.pop(position))

    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            title = st.text_input("Title", step.title, key=f"step-title-{key}")
            button("Move up", "arrow_upward", disabled=not position, on_click=move_up)
            button("Remove", "delete", on_click=rows.pop, args=(position,))
        left, right = st.columns(2)
        files = left.text_area("Files, one a line", "\n".join(step.files), key=f"step-files-{key}")
        rationale = right.text_area("What to do and why", step.rationale, key=f"step-why-{key}")
        removes = st.text_input(
            "Definitions or files that it may remove, with commas between them",
            ", ".join(step.removes),
            key=f"step-removes-{key}",
        )
    return replace(
        step,
        title=title.strip(),
        files=_items(files, "\n"),
        rationale=rationale,
        removes=tuple(_items(removes, ",")),
    )


def _items(typed: str, separator: str) -> list[str]:
    return list(filter(None, map(str.strip, typed.split(separator))))

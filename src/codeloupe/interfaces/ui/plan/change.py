"""Approving checks, starting the work, and taking its result."""

import streamlit as st

from codeloupe.interfaces.ui.components.confirmation import confirm
from codeloupe.interfaces.ui.components.messages import show_note, show_success, show_warnings
from codeloupe.interfaces.ui.components.widgets import download, literal, plain, statement
from codeloupe.interfaces.ui.plan.shared import act
from codeloupe.interfaces.ui.plan.steps import show_checks
from codeloupe.interfaces.ui.session import has_model, services
from codeloupe.planning.checks.judging import tested_nothing
from codeloupe.planning.context import NEEDS_A_MODEL
from codeloupe.planning.model import Change, CheckStatus, PlanStatus
from codeloupe.planning.planner import INTERRUPTED
from codeloupe.planning.records import Record
from codeloupe.text.wording import counted
from codeloupe.verification.sentences import code_span

_START_LABELS = {PlanStatus.READY: "Write the code", PlanStatus.DONE: "Run the checks"}


def show_change(record: Record, running: bool) -> None:
    if record.change and (record.change.baseline or not running):
        _show_result(record, record.change, running)
    if running or record.plan.status is PlanStatus.APPLIED:
        return
    if record.plan.status is not PlanStatus.DONE:
        _offer_to_implement(record)
    elif has_model():
        with st.expander("Run other checks on this change", type="compact"):
            _offer_to_implement(record)


def _offer_to_implement(record: Record) -> None:
    plan, planner, settings = record.plan, services().planner, services().settings()
    detected = planner.detected_checks(plan)
    if not has_model():
        if detected:
            st.header("Checks to run", anchor=False)
            st.code("\n".join(check.command for check in detected), language="bash")
        show_note(NEEDS_A_MODEL)
        return
    st.header("Checks", anchor=False)
    st.caption(
        "Checks run the repository's code, and code that the model wrote, on this computer with "
        f"your rights. Only what you tick or type is run, for {settings.check_seconds:g} seconds "
        "at most, in the copy and without your API keys."
    )
    approved = record.work.commands
    with st.form(f"checks-{plan.id}", border=False, enter_to_submit=False):
        ticked = [
            check.command
            for check in detected
            if st.checkbox(
                f"{code_span(check.command)} :gray[{literal(check.reason)}]",
                check.command in approved,
            )
        ]
        own = [c for c in approved if all(check.command != c for check in detected)]
        typed = st.text_area("Other commands, one a line", "\n".join(own), height=68)
        label = _START_LABELS.get(plan.status, "Resume")
        if st.form_submit_button(label, type="primary", icon=":material/play_arrow:"):
            act(lambda: planner.implement(plan.id, [*ticked, *typed.splitlines()], wait=False))


def _show_result(record: Record, change: Change, running: bool) -> None:
    st.header("The change", anchor=False)
    if not running:
        _show_outcome(change)
    for notice in change.notices:
        plain(notice, "muted")
    for title, checks in (("Before any edit", change.baseline), ("Last run", change.checks)):
        if checks:
            with st.container(gap="xxsmall"):
                st.caption(title)
                show_checks(checks)
    if not running:
        _show_actions(record, change)


def _show_outcome(change: Change) -> None:
    if change.status is PlanStatus.APPLIED:
        show_success("Applied to your files. Update the source in Sources to index them.")
    elif change.status is not PlanStatus.DONE:
        statement(change.problem or INTERRUPTED, "plan-problem")
    elif doubt := _doubt_about(change):
        show_warnings([doubt])
    else:
        show_success("Every step is written, and every check passes.")
    if flagged := sum(bool(result.warnings) for result in change.steps if result.done):
        show_warnings([f"Read the warnings on {counted(flagged, 'step')} above."])


def _doubt_about(change: Change) -> str:
    if not change.diff:
        return "The model changed nothing."
    if not change.checks:
        return "No check was run, so this change is untested."
    if idle := [f"“{check.command}”" for check in change.checks if tested_nothing(check)]:
        return (
            f"{', '.join(idle)} did not run to its end, even before any edit, so it has not tested "
            "this change. Its output below says why."
        )
    if any(check.status is not CheckStatus.PASSED for check in change.checks):
        return "Nothing new fails, but some checks still fail as they did before any edit."
    return ""


def _show_actions(record: Record, change: Change) -> None:
    plan, planner = record.plan, services().planner
    workspace = planner.workspace(plan)
    is_ready = plan.status is PlanStatus.DONE and bool(change.diff)
    why_not = "" if plan.status is PlanStatus.APPLIED else workspace.why_no_apply
    can_apply = is_ready and not why_not
    if is_ready and workspace.needs_confirming:
        show_warnings([why_not])
        why_not = ""
        if st.button("It is for this folder"):
            act(workspace.confirm)
    with st.container(horizontal=True):
        applied = can_apply and st.button("Apply to my files", type="primary")
        if change.diff:
            download("Download the patch", change.diff.encode(), f"plan-{plan.id}.patch")
        again = plan.status is not PlanStatus.APPLIED and confirm(
            "Start again", "Throw this change away, and keep the steps", plan.id
        )
    if applied:
        act(lambda: planner.apply(plan.id))
    if again:
        act(lambda: planner.start_again(plan.id))
    if change.diff:
        where = f" Its paths are relative to {workspace.root}." if workspace.root else ""
        target = f"Apply writes to {workspace.original}." if can_apply else why_not
        notes = (
            f"Written by {change.written_by}. {target}{where}".strip(),
            f"The working copy has one commit a step: {workspace.repository.folder}",
        )
        plain("\n".join(notes), "muted")

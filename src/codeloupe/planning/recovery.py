"""Finishes or undoes an Apply that was interrupted by a crash, and reports which it did."""

import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from codeloupe.errors import CodeloupeError, StorageError
from codeloupe.planning.implement_nodes import with_status
from codeloupe.planning.model import PlanStatus
from codeloupe.planning.records import PlanRecord, PlanRecords, Stage
from codeloupe.planning.runs import BusyError, Runs
from codeloupe.planning.workspace.transaction import Outcome, Transaction
from codeloupe.planning.workspace.workspace import Workspace
from codeloupe.storage import journal
from codeloupe.storage.home import plain_storage_errors
from codeloupe.storage.store import Store
from codeloupe.text.wording import some_of

_LISTED = 8
_log = logging.getLogger(__name__)


def recover_applies(store: Store) -> list[str]:
    """An Apply whose plan is locked is being run by a live process, and is left to it."""
    notices, runs = [], Runs(store.home)
    for entry in journal.entries(store.home, journal.APPLY):
        try:
            with plain_storage_errors(""), suppress(BusyError), runs.holding(entry.stem):
                notices.append(recover_apply(store, entry.stem))
        except CodeloupeError as error:
            _log.warning(notice := f"An interrupted Apply cannot be finished yet. {error}")
            notices.append(notice)
    return list(filter(None, notices))


def recover_apply(store: Store, plan_id: str) -> str:
    """The caller holds the plan's lock."""
    entry, records = (
        journal.entry_file(store.home, journal.APPLY, plan_id),
        PlanRecords(store.database),
    )
    if not entry.exists():
        return ""
    try:
        transaction = Transaction.model_validate_json(entry.read_bytes())
    except ValidationError:
        raise StorageError(f"{entry} is damaged. Check the plan's files, and delete it.") from None
    record = records.get(plan_id) if records.has(plan_id) else None
    if record and record.plan.status is PlanStatus.APPLIED:  # only the entry was left
        entry.unlink()
        return ""
    if not _is_there(transaction.folder):
        if record is None:
            entry.unlink()
            return ""
        transaction.folder = _moved_folder(store, record, transaction.folder)
    outcome = transaction.recover()
    notice = _notice(transaction.folder, outcome)
    if record and record.change and record.work.head == transaction.head:
        change = replace(record.change, notices=(*record.change.notices, notice))
        record = replace(record, change=change)
        if outcome.finished:
            record = with_status(record, PlanStatus.APPLIED, Stage.FINISHED)
        records.save(record)
    entry.unlink()
    _log.warning(notice)
    return notice


def _is_there(folder: Path) -> bool:
    """A link in its place leads to some other folder."""
    return folder.is_dir() and folder.resolve() == folder


def _moved_folder(store: Store, record: PlanRecord, missing: Path) -> Path:
    workspace = Workspace(store, record.plan)
    if workspace.original and not workspace.why_no_apply and _is_there(workspace.original):
        return workspace.original
    raise CodeloupeError(
        f"{missing} is not there. Put it back, or ingest it as moved, and start Codeloupe again. "
        "If it is gone for good, delete the plan."
    )


def _notice(folder: Path, outcome: Outcome) -> str:
    done = "finished" if outcome.finished else "undone. The plan can be applied again"
    notice = f"An Apply to {folder} was interrupted, and has now been {done}."
    if outcome.edited:
        notice += (
            " These files were edited since and are left as they are, so compare them with the "
            f"patch: {some_of(outcome.edited, _LISTED)}."
        )
    return notice

"""Plans in the catalog. A record holds all that is needed to go on with one."""

import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from pydantic import TypeAdapter

from codeloupe.errors import NotFoundError
from codeloupe.planning.model import Change, CheckResult, Plan, PlanStatus, PlanSummary, Step
from codeloupe.storage.database import Database


class Stage(StrEnum):
    """The nodes of the flow."""

    BOOTSTRAP = "bootstrap"
    LOCATE = "locate"
    STRATEGY = "strategy"
    REVIEW = "review"
    STEPS = "steps"
    GO_AHEAD = "go_ahead"
    COPY = "copy"
    BASELINE = "baseline"
    STEP = "step"
    LAST_CHECKS = "last_checks"
    FINISHED = "finished"


@dataclass(frozen=True, kw_only=True)
class Work:
    """The state of the working copy."""

    commands: tuple[str, ...] = ()
    base: str = ""
    head: str = ""
    """The commit of the last finished step. Whatever came after it is discarded."""
    at_head: tuple[CheckResult, ...] = ()
    attempts_left: int = 0
    fixes_left: int = 0


@dataclass(frozen=True, kw_only=True)
class Record:
    plan: Plan
    stage: Stage = Stage.BOOTSTRAP
    change: Change | None = None
    work: Work = Work()
    log: tuple[str, ...] = ()
    problem: str = ""
    """Why planning did not finish."""

    @property
    def finished_steps(self) -> tuple[Step, ...]:
        done = {result.id for result in (self.change.steps if self.change else ()) if result.done}
        return tuple(step for step in self.plan.steps if step.id in done)

    @property
    def open_steps(self) -> tuple[Step, ...]:
        return self.plan.steps[len(self.finished_steps) :]


_RECORD = TypeAdapter(Record)


class Records:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, record: Record) -> None:
        plan = record.plan
        values = (plan.id, plan.source, plan.title, datetime.now(UTC).isoformat(), _json(record))
        self._run(
            "INSERT INTO plans (id, source, title, created_at, record, origin) VALUES "
            "(?, ?, ?, ?, ?, coalesce((SELECT origin FROM sources WHERE name = ?), ''))",
            *values,
            plan.source,
        )

    def origin(self, plan_id: str) -> str:
        """Where the plan's source is. It follows a move, and is empty if that is not known."""
        if not (rows := self._run("SELECT origin FROM plans WHERE id = ?", plan_id)):
            raise _missing(plan_id)
        return str(rows[0][0])

    def set_origin(self, plan_id: str, origin: str) -> None:
        self._run("UPDATE plans SET origin = ? WHERE id = ?", origin, plan_id)

    def save(self, record: Record) -> None:
        """Never inserts, so that a plan whose source was removed meanwhile stays erased."""
        with self._database.transaction() as connection:
            statement = "UPDATE plans SET record = ? WHERE id = ?"
            if not connection.execute(statement, (_json(record), record.plan.id)).rowcount:
                raise _missing(record.plan.id)

    def get(self, plan_id: str) -> Record:
        if not (rows := self._run("SELECT record FROM plans WHERE id = ?", plan_id)):
            raise _missing(plan_id)
        return _RECORD.validate_json(rows[0][0])

    def has(self, plan_id: str) -> bool:
        return bool(self._run("SELECT 1 FROM plans WHERE id = ?", plan_id))

    def all(self) -> list[PlanSummary]:
        rows = self._run(
            "SELECT id, source, title, json_extract(record, '$.plan.status') FROM plans "
            "ORDER BY created_at DESC"
        )
        return [
            PlanSummary(id_, source, title, PlanStatus(status))
            for id_, source, title, status in rows
        ]

    def delete(self, plan_id: str) -> None:
        self._run("DELETE FROM plans WHERE id = ?", plan_id)

    def _run(self, statement: str, *values: str) -> list[sqlite3.Row]:
        with self._database.transaction() as connection:
            return connection.execute(statement, values).fetchall()


def _json(record: Record) -> str:
    return _RECORD.dump_json(record).decode()


def _missing(plan_id: str) -> NotFoundError:
    return NotFoundError(
        f"There is no plan {plan_id!r}. It may have been deleted, or erased with its source."
    )

"""PS-10 of the sample service is built: a recipient extends the holding period once."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from codeloupe import CodeloupeError
from codeloupe.ingestion.samples import LIBRARY
from codeloupe.llm.tokens import count_tokens
from tests.planning.support import block, draft, snapshot, steps
from tests.support.git_server import commit, git

REQUEST = (
    "A recipient should be able to extend the holding period once, by 48 hours, before the "
    "parcel expires."
)
QUESTION = "Must the recipient give the pickup code?"
PICKUPS, ROUTES = "parcel_service/services/pickups.py", "parcel_service/api/routes.py"
TESTS = "tests/test_extension.py"
EXTEND = '''    def extend(self, locker_id: str, tracking_number: str) -> Parcel:
        """Hold a parcel for longer, once."""
        now = self.clock()
        with self.store.transaction():
            parcel = self._waiting_parcel(locker_id, tracking_number, now)
            history = self.store.audit_log.history(tracking_number)
            if any(entry["action"] == "extended" for entry in history):
                raise ConflictError("The holding period was extended already.")
            parcel.deadline += timedelta(hours={hours})
            self.store.parcels.save(parcel)
            self.store.audit_log.record(now, RECIPIENT_ACTOR, "extended", parcel)
        return parcel

'''
TEST = """import pytest
from parcel_service.domain.errors import ConflictError


def test_a_parcel_is_held_two_days_longer_once(network, pickup_code, clock):
    network.pickups.extend("market", "P1")
    with pytest.raises(ConflictError):
        network.pickups.extend("market", "P1")
    clock.advance(days=8, hours=23)
    assert network.pickups.collect("market", "P1", pickup_code).status == "collected\""""
ROUTE = '''@router.post("/lockers/{locker_id}/extensions")
def extend_holding(network: LockerNetwork, request: Request, locker_id: str) -> Response:
    """Hold a parcel for two more days."""
    parcel = network.pickups.extend(locker_id, request.text("tracking_number"))
    return HTTPStatus.OK, {"deadline": parcel.deadline.isoformat()}


def parse_size(name: str) -> Size:'''
DRAFT = draft(
    today=["`HOLDING_PERIOD` is 7 days [1].", "`FROZEN_PERIOD` is 99 days [1]."],
    approach=["Add `PickupService.extend`, which moves the deadline by 48 hours.", "Add a route."],
    assumptions=["The storage fee keeps running during the extension."],
    decisions=["The audit log remembers the extension, so that the schema stays as it is."],
    questions=[QUESTION],
)
STEPS = steps(
    {
        "title": "Let a recipient extend the holding period",
        "files": [PICKUPS],
        "new_files": [TESTS],
        "rationale": "Add `PickupService.extend`, and refuse a second extension.",
    },
    {"title": "Add the route", "files": [ROUTES], "rationale": "The terminal calls it."},
)


def service_edits(hours):
    waiting = "    def _waiting_parcel(self, locker_id: str, tracking_number: str, now: datetime)"
    errors = "from parcel_service.domain.errors import "
    return (
        block(PICKUPS, "from datetime import datetime", "from datetime import datetime, timedelta")
        + block(PICKUPS, errors, f"{errors}ConflictError, ")
        + block(PICKUPS, waiting, EXTEND.format(hours=hours) + waiting)
        + block(TESTS, "", TEST)
    )


EDITS = (service_edits(24), service_edits(48), block(ROUTES, ROUTE.split("\n")[-1], ROUTE))


def test_an_unbuilt_requirement_is_built(model, open_bench, tmp_path, home):
    folder = shutil.copytree(LIBRARY / "parcel-service", tmp_path / "service")
    commit(folder, {"NOTES.md": "Committed.\n"})
    git(folder, "add", ".")
    (folder / "NOTES.md").write_text("Not committed.\n")
    before = snapshot(folder)

    bench = open_bench(embeddings=False)
    bench.ingest(folder)
    model.queue(DRAFT)
    plan = bench.plan(REQUEST)
    assert (plan.status, plan.review_flag, plan.complexity_flag) == (
        "in_review",
        True,
        "plan_first",
    )
    assert (plan.questions, plan.steps) == ((QUESTION,), ())
    assert "FROZEN_PERIOD" not in plan.planning_doc
    with pytest.raises(CodeloupeError, match="waits for your review"):
        bench.implement(plan.id)
    bench.close()

    bench = open_bench()
    model.queue("list_calls: _waiting_parcel", "grep: deadline", "DONE", STEPS)
    plan = bench.approve(plan.id, plan.planning_doc + "\nKeep it small.\n", {QUESTION: "No."})
    assert [step.files for step in plan.steps] == [[PICKUPS, TESTS], [ROUTES]]
    assert all(text in model.requests[-1].prompt for text in ("Keep it small.", "**No.**"))
    assert "now >= parcel.deadline" in model.requests[-2].prompt

    model.queue(*EDITS)
    [check] = [found.command for found in bench.plans.suggested_checks(plan.id)]
    change = bench.implement(plan.id, [check])
    assert (change.status, change.problem) == ("done", "")
    failed, kept = change.steps[0].attempts
    assert [result.status for result in (*failed.checks, *kept.checks)] == ["failed", "passed"]
    assert "FAILED tests/test_extension.py" in model.requests[-2].prompt
    assert "def extend(" in model.requests[-1].prompt
    assert max(count_tokens(request.prompt) for request in model.requests) <= 4500
    assert [result.status for result in (*change.baseline, *change.checks)] == ["passed"] * 2
    assert bench.implement(plan.id, [check]) == change
    assert snapshot(folder) == before

    copy = bench.plans.working_copy(plan.id).folder
    titles = [step.title for step in plan.steps]
    assert git(copy, "log", "--reverse", "--format=%s").split("\n")[1:] == titles
    assert (copy / "NOTES.md").read_text() == "Not committed.\n"
    with closing(sqlite3.connect(next(home.rglob("checkpoints.sqlite")))) as checkpoints:
        saved = [row[0] for row in checkpoints.execute("SELECT checkpoint FROM checkpoints")]
    assert b"review" in saved[-1]
    assert not any(b"PickupService" in state for state in saved)

    patched = shutil.copytree(folder, tmp_path / "patched")
    (tmp_path / "change.patch").write_bytes(change.diff.encode())
    git(patched, "apply", str(tmp_path / "change.patch"))
    assert bench.plans.patch(plan.id) == change.diff.encode()
    assert set(bench.plans.changed_files(plan.id)) == {f for s in plan.steps for f in s.files}
    assert bench.plans.apply(plan.id).status == "applied"
    assert snapshot(folder) == snapshot(patched)
    assert "hours=48" in (folder / PICKUPS).read_text()

    assert len(bench.plans.all()) == 1
    bench.remove("service")
    assert bench.plans.all() == []
    assert not list((home / "sources").iterdir())
    assert b"PickupService" not in (home / "catalog.sqlite").read_bytes()

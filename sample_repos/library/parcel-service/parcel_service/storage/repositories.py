"""One repository per table. They never commit: the calling service owns the transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from parcel_service.domain.errors import LockerFullError, NotFoundError
from parcel_service.domain.models import Courier, Parcel, Recipient, Size, Status


class Repository:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection


class CompartmentRepository(Repository):
    """Knows which doors each locker has, and which of them are free."""

    def add_locker(self, locker_id: str, sizes: list[Size]) -> None:
        """Register a locker, numbering its doors from 1."""
        rows = [(locker_id, door, size.value) for door, size in enumerate(sizes, start=1)]
        self._db.executemany("INSERT INTO compartments VALUES (?, ?, ?, 0)", rows)

    def claim_smallest_free(self, locker_id: str, size: Size) -> int:
        """Occupy the smallest free compartment that fits the parcel, and return its door."""
        row = self._db.execute(
            "SELECT door FROM compartments WHERE locker_id = ? AND size >= ? AND NOT occupied"
            " ORDER BY size, door",
            (locker_id, size.value),
        ).fetchone()
        if row is None:
            raise LockerFullError(f"Locker {locker_id} has no free compartment that fits.")
        self._set_occupied(locker_id, row["door"], occupied=True)
        return int(row["door"])

    def release(self, parcel: Parcel) -> None:
        self._set_occupied(parcel.locker_id, parcel.door, occupied=False)

    def _set_occupied(self, locker_id: str, door: int, *, occupied: bool) -> None:
        self._db.execute(
            "UPDATE compartments SET occupied = ? WHERE locker_id = ? AND door = ?",
            (occupied, locker_id, door),
        )


class ParcelRepository(Repository):
    """Loads and saves parcels by tracking number."""

    def save(self, parcel: Parcel) -> None:
        fields = vars(parcel) | vars(parcel.recipient)
        self._db.execute(
            "REPLACE INTO parcels VALUES (:tracking_number, :courier_id, :locker_id, :door,"
            " :email, :phone, :deadline, :status, :deposited_at, :code_hash,"
            " :failed_attempts, :locked_until, :fee_cents)",
            {name: _to_column(value) for name, value in fields.items()},
        )

    def find(self, tracking_number: str) -> Parcel | None:
        query = "SELECT * FROM parcels WHERE tracking_number = ?"
        row = self._db.execute(query, (tracking_number,)).fetchone()
        return _parcel_from_row(row) if row else None

    def owned_by(self, courier: Courier, tracking_number: str) -> Parcel:
        """Load a courier's own parcel. Another courier's parcel is reported as not found."""
        parcel = self.find(tracking_number)
        if parcel is None or parcel.courier_id != courier.id:
            raise NotFoundError(f"There is no parcel {tracking_number}.")
        return parcel

    def next_overdue(self, status: Status, now: datetime) -> Parcel | None:
        query = "SELECT * FROM parcels WHERE status = ? AND deadline <= ? ORDER BY deadline"
        row = self._db.execute(query, (status, now.isoformat())).fetchone()
        return _parcel_from_row(row) if row else None


class CourierRepository(Repository):
    """Holds couriers and the hashes of their API keys."""

    def add(self, name: str, key_hash: str, webhook_url: str | None, secret: str) -> Courier:
        cursor = self._db.execute(
            "INSERT INTO couriers VALUES (NULL, ?, ?, 0, ?, ?)",
            (name, key_hash, webhook_url, secret),
        )
        return self.get(cursor.lastrowid or 0)

    def get(self, courier_id: int) -> Courier:
        row = self._db.execute("SELECT * FROM couriers WHERE id = ?", (courier_id,)).fetchone()
        if row is None:
            raise NotFoundError(f"There is no courier {courier_id}.")
        return Courier(row["id"], row["name"], row["webhook_url"], row["webhook_secret"])

    def find_by_key_hash(self, key_hash: str) -> Courier | None:
        query = "SELECT id FROM couriers WHERE key_hash = ? AND NOT revoked"
        row = self._db.execute(query, (key_hash,)).fetchone()
        return self.get(row["id"]) if row else None

    def revoke(self, courier: Courier) -> None:
        self._db.execute("UPDATE couriers SET revoked = 1 WHERE id = ?", (courier.id,))


class AuditLog(Repository):
    """The append-only record of who did what to each parcel, and at what time."""

    def record(self, time: datetime, actor: str, action: str, parcel: Parcel) -> None:
        self._db.execute(
            "INSERT INTO audit_log VALUES (NULL, ?, ?, ?, ?)",
            (time.isoformat(), actor, action, parcel.tracking_number),
        )

    def history(self, tracking_number: str) -> list[dict[str, str]]:
        query = "SELECT time, actor, action FROM audit_log WHERE tracking_number = ? ORDER BY id"
        return [dict(row) for row in self._db.execute(query, (tracking_number,))]


class Store:
    """All repositories over one connection, so that a workflow commits or fails as a whole."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self.compartments = CompartmentRepository(connection)
        self.parcels = ParcelRepository(connection)
        self.couriers = CourierRepository(connection)
        self.audit_log = AuditLog(connection)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Take the write lock up front, so that two processes never claim the same door."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def save_status_change(self, parcel: Parcel, actor: str, now: datetime) -> None:
        """Save a parcel together with the audit log entry for its new status."""
        self.parcels.save(parcel)
        self.audit_log.record(now, actor, parcel.status, parcel)

    def close(self) -> None:
        self._db.close()


def _to_column(value: object) -> object:
    return value.isoformat() if isinstance(value, datetime) else value


def _parcel_from_row(row: sqlite3.Row) -> Parcel:
    fields = dict(row)
    recipient = Recipient(fields.pop("email"), fields.pop("phone"))
    fields["status"] = Status(fields["status"])
    for name in ("deadline", "deposited_at", "locked_until"):
        fields[name] = fields[name] and datetime.fromisoformat(fields[name])
    return Parcel(recipient=recipient, **fields)

"""The records of the locker network, and the life cycle of a parcel."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum

from parcel_service.domain.errors import ConflictError

Clock = Callable[[], datetime]


class Size(IntEnum):
    """Ordered, so that a parcel fits any compartment of its own size or above."""

    SMALL = 1
    MEDIUM = 2
    LARGE = 3


class Status(StrEnum):
    RESERVED = "reserved"
    CANCELLED = "cancelled"
    DEPOSITED = "deposited"
    COLLECTED = "collected"
    EXPIRED = "expired"
    RETURNED = "returned"


ALLOWED_TRANSITIONS = {
    Status.RESERVED: {Status.DEPOSITED, Status.CANCELLED},
    Status.DEPOSITED: {Status.COLLECTED, Status.EXPIRED},
    Status.EXPIRED: {Status.RETURNED},
}


@dataclass(frozen=True)
class Courier:
    """A delivery company with access to the API."""

    id: int
    name: str
    webhook_url: str | None
    webhook_secret: str


@dataclass(frozen=True)
class Recipient:
    """Where the person who collects a parcel can be reached."""

    email: str | None = None
    phone: str | None = None


@dataclass
class Parcel:
    """One delivery. Its deadline is for the deposit at first, and then for the pickup."""

    tracking_number: str
    courier_id: int
    locker_id: str
    door: int
    recipient: Recipient
    deadline: datetime
    status: Status = Status.RESERVED
    deposited_at: datetime | None = None
    code_hash: str | None = None
    failed_attempts: int = 0
    locked_until: datetime | None = None
    fee_cents: int = 0

    def move_to(self, status: Status) -> None:
        """Change the status, refusing any step that the life cycle does not allow."""
        if status not in ALLOWED_TRANSITIONS.get(self.status, set()):
            raise ConflictError(f"A parcel that is {self.status} cannot be {status}.")
        self.status = status

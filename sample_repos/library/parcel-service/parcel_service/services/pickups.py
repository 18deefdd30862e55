"""The recipient's side of a delivery: collecting a parcel at the locker terminal."""

from dataclasses import dataclass
from datetime import datetime

from parcel_service.domain.errors import LockedOutError, NotFoundError, WrongPickupCodeError
from parcel_service.domain.fees import storage_fee_cents
from parcel_service.domain.models import Clock, Parcel, Status
from parcel_service.domain.pickup_codes import PickupCodes, is_locked_out, register_failed_attempt
from parcel_service.messaging.webhooks import WebhookPublisher
from parcel_service.storage.repositories import Store

RECIPIENT_ACTOR = "recipient"


@dataclass
class PickupService:
    """Decides whether a door opens."""

    store: Store
    codes: PickupCodes
    webhooks: WebhookPublisher
    clock: Clock

    def collect(self, locker_id: str, tracking_number: str, code: str) -> Parcel:
        """Hand over a parcel for the right pickup code, and tell its courier."""
        now = self.clock()
        with self.store.transaction():
            parcel = self._waiting_parcel(locker_id, tracking_number, now)
            if is_locked_out(parcel, now):
                raise LockedOutError("Too many wrong codes. Try again later.")
            accepted = self.codes.matches(parcel, code)
            if accepted:
                self._hand_over(parcel, now)
            else:
                self._refuse(parcel, now)
        # Raised after the commit: a rollback would forget the failed attempt.
        if not accepted:
            raise WrongPickupCodeError("That pickup code is not right.")
        self.webhooks.publish(self.store.couriers.get(parcel.courier_id), parcel, now)
        return parcel

    def _waiting_parcel(self, locker_id: str, tracking_number: str, now: datetime) -> Parcel:
        parcel = self.store.parcels.find(tracking_number)
        if (
            parcel is None
            or parcel.locker_id != locker_id
            or parcel.status is not Status.DEPOSITED
            or now >= parcel.deadline
        ):
            raise NotFoundError("No such parcel is waiting in this locker.")
        return parcel

    def _hand_over(self, parcel: Parcel, now: datetime) -> None:
        """Use up the pickup code, settle the storage fee and free the compartment."""
        parcel.move_to(Status.COLLECTED)
        parcel.code_hash = None
        parcel.fee_cents = storage_fee_cents(parcel, now)
        self.store.compartments.release(parcel)
        self.store.save_status_change(parcel, RECIPIENT_ACTOR, now)

    def _refuse(self, parcel: Parcel, now: datetime) -> None:
        register_failed_attempt(parcel, now)
        self.store.parcels.save(parcel)
        self.store.audit_log.record(now, RECIPIENT_ACTOR, "wrong_code", parcel)

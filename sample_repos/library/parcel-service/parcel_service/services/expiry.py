"""The scheduled sweep that acts on missed deadlines."""

from dataclasses import dataclass

from parcel_service.domain.fees import storage_fee_cents
from parcel_service.domain.models import Clock, Status
from parcel_service.messaging.notifiers import RecipientNotifications
from parcel_service.messaging.webhooks import WebhookPublisher
from parcel_service.storage.repositories import Store

SYSTEM_ACTOR = "system"


@dataclass
class ExpiryService:
    """Commits one parcel at a time, so that a long sweep never blocks the terminals."""

    store: Store
    notifications: RecipientNotifications
    webhooks: WebhookPublisher
    clock: Clock

    def sweep(self) -> int:
        """Deal with everything that is overdue, and return how many parcels changed."""
        changed = 0
        while self._release_lapsed_reservation() or self._expire_uncollected_parcel():
            changed += 1
        return changed

    def _release_lapsed_reservation(self) -> bool:
        """Cancel a reservation that saw no deposit in time, and free its compartment."""
        now = self.clock()
        with self.store.transaction():
            parcel = self.store.parcels.next_overdue(Status.RESERVED, now)
            if parcel is None:
                return False
            parcel.move_to(Status.CANCELLED)
            self.store.compartments.release(parcel)
            self.store.save_status_change(parcel, SYSTEM_ACTOR, now)
        return True

    def _expire_uncollected_parcel(self) -> bool:
        """Expire a parcel. Its compartment stays occupied until the courier empties it."""
        now = self.clock()
        with self.store.transaction():
            parcel = self.store.parcels.next_overdue(Status.DEPOSITED, now)
            if parcel is None:
                return False
            parcel.move_to(Status.EXPIRED)
            parcel.code_hash = None
            parcel.fee_cents = storage_fee_cents(parcel, parcel.deadline)
            self.store.save_status_change(parcel, SYSTEM_ACTOR, now)
        self.notifications.parcel_expired(parcel)
        self.webhooks.publish(self.store.couriers.get(parcel.courier_id), parcel, now)
        return True

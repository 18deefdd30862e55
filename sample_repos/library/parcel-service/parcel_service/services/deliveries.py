"""The courier's side of a delivery: reserve, deposit, cancel and take back."""

from dataclasses import dataclass
from datetime import timedelta

from parcel_service.domain.errors import ConflictError, InvalidRequestError
from parcel_service.domain.models import Clock, Courier, Parcel, Recipient, Size, Status
from parcel_service.domain.pickup_codes import PickupCodes
from parcel_service.messaging.notifiers import RecipientNotifications
from parcel_service.storage.repositories import Store

RESERVATION_PERIOD = timedelta(hours=4)
HOLDING_PERIOD = timedelta(days=7)


@dataclass
class DeliveryService:
    """Gets parcels into compartments, and uncollected ones out again."""

    store: Store
    codes: PickupCodes
    notifications: RecipientNotifications
    clock: Clock

    def reserve(
        self, courier: Courier, tracking_number: str, locker_id: str, size: Size, to: Recipient
    ) -> Parcel:
        """Reserve a compartment, which is held for the reservation period."""
        if not (to.email or to.phone):
            raise InvalidRequestError("The recipient needs an email address or a phone number.")
        now = self.clock()
        with self.store.transaction():
            if self.store.parcels.find(tracking_number):
                raise ConflictError(f"Tracking number {tracking_number} is already in use.")
            door = self.store.compartments.claim_smallest_free(locker_id, size)
            deadline = now + RESERVATION_PERIOD
            parcel = Parcel(tracking_number, courier.id, locker_id, door, to, deadline)
            self.store.save_status_change(parcel, courier.name, now)
        return parcel

    def deposit(self, courier: Courier, tracking_number: str) -> Parcel:
        """Confirm the deposit, start the holding period and send out the pickup code."""
        now = self.clock()
        with self.store.transaction():
            parcel = self.store.parcels.owned_by(courier, tracking_number)
            parcel.move_to(Status.DEPOSITED)
            if now >= parcel.deadline:
                raise ConflictError("The reservation has lapsed.")
            parcel.deposited_at = now
            parcel.deadline = now + HOLDING_PERIOD
            code = self.codes.issue(parcel)
            self.store.save_status_change(parcel, courier.name, now)
        self.notifications.parcel_ready(parcel, code)
        return parcel

    def cancel(self, courier: Courier, tracking_number: str) -> Parcel:
        """Cancel a reservation before the deposit, freeing its compartment."""
        return self._vacate(courier, tracking_number, Status.CANCELLED)

    def return_to_sender(self, courier: Courier, tracking_number: str) -> Parcel:
        """Record that the courier took an expired parcel back, freeing its compartment."""
        return self._vacate(courier, tracking_number, Status.RETURNED)

    def _vacate(self, courier: Courier, tracking_number: str, status: Status) -> Parcel:
        with self.store.transaction():
            parcel = self.store.parcels.owned_by(courier, tracking_number)
            parcel.move_to(status)
            self.store.compartments.release(parcel)
            self.store.save_status_change(parcel, courier.name, self.clock())
        return parcel

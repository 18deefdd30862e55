"""Wires the services together."""

from parcel_service.domain.models import Clock
from parcel_service.domain.pickup_codes import PickupCodes
from parcel_service.messaging.notifiers import Notifier, RecipientNotifications
from parcel_service.messaging.webhooks import WebhookPublisher
from parcel_service.services.couriers import CourierService
from parcel_service.services.deliveries import DeliveryService
from parcel_service.services.expiry import ExpiryService
from parcel_service.services.pickups import PickupService
from parcel_service.storage.repositories import Store


class LockerNetwork:
    """Everything that the API and the command line can ask of the service."""

    def __init__(
        self,
        store: Store,
        codes: PickupCodes,
        notifiers: list[Notifier],
        webhooks: WebhookPublisher,
        clock: Clock,
    ) -> None:
        notifications = RecipientNotifications(notifiers)
        self.store = store
        self.couriers = CourierService(store)
        self.deliveries = DeliveryService(store, codes, notifications, clock)
        self.pickups = PickupService(store, codes, webhooks, clock)
        self.expiry = ExpiryService(store, notifications, webhooks, clock)

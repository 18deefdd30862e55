"""A locker network in memory, with a clock that tests move and channels that they read."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from parcel_service.domain.models import Recipient, Size
from parcel_service.domain.pickup_codes import PickupCodes
from parcel_service.messaging.notifiers import Notifier
from parcel_service.messaging.webhooks import WebhookPublisher
from parcel_service.services.network import LockerNetwork
from parcel_service.storage.database import connect
from parcel_service.storage.repositories import Store


class ManualClock:
    def __init__(self):
        self.now = datetime(2031, 3, 3, 9, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **duration):
        self.now += timedelta(**duration)


class Inbox(Notifier):
    def __init__(self):
        self.texts = []

    def send(self, recipient, subject, text):
        self.texts.append(text)

    def last_pickup_code(self):
        return re.search(r"pickup code (\d{6})\.", self.texts[-1])[1]


@pytest.fixture
def clock():
    return ManualClock()


@pytest.fixture
def inbox():
    return Inbox()


@pytest.fixture
def sent_webhooks():
    return []


@pytest.fixture
def connection():
    connection = connect(":memory:")
    yield connection
    connection.close()


@pytest.fixture
def network(connection, clock, inbox, sent_webhooks) -> LockerNetwork:
    store = Store(connection)
    with store.transaction():
        store.compartments.add_locker("market", [Size.LARGE, Size.SMALL, Size.MEDIUM])
    webhooks = WebhookPublisher(lambda url, body, headers: sent_webhooks.append((body, headers)))
    return LockerNetwork(store, PickupCodes("for-tests"), [inbox], webhooks, clock)


@pytest.fixture
def courier(network: LockerNetwork):
    return network.couriers.register("Fennick Freight", "https://fennick.example/events")[0]


@pytest.fixture
def reserve(network: LockerNetwork, courier):
    def reserve(tracking_number, size=Size.SMALL):
        recipient = Recipient(email="recipient@mail.example")
        return network.deliveries.reserve(courier, tracking_number, "market", size, recipient)

    return reserve


@pytest.fixture
def pickup_code(network: LockerNetwork, courier, reserve, inbox):
    """Deposit parcel P1, and give its code."""
    reserve("P1")
    network.deliveries.deposit(courier, "P1")
    return inbox.last_pickup_code()

import hmac
import json

from parcel_service.domain.models import Recipient
from parcel_service.messaging.notifiers import RecipientNotifications, SmsNotifier
from parcel_service.messaging.webhooks import SIGNATURE_HEADER, WebhookPublisher
from parcel_service.services.network import LockerNetwork


def refuse_connection(url, body, headers):
    raise ConnectionRefusedError


def test_a_pickup_sends_a_signed_webhook(
    network: LockerNetwork, courier, pickup_code, sent_webhooks
):
    network.pickups.collect("market", "P1", pickup_code)
    [(body, headers)] = sent_webhooks
    digest = hmac.new(courier.webhook_secret.encode(), body, "sha256").hexdigest()
    assert headers[SIGNATURE_HEADER] == f"sha256={digest}"
    assert json.loads(body)["event"] == "parcel.collected"


def test_a_failed_webhook_is_retried_with_growing_delays(courier, reserve, clock):
    delays = []
    WebhookPublisher(refuse_connection, delays.append).publish(courier, reserve("P1"), clock())
    assert delays == [0.5, 1.0]


def test_a_failing_channel_does_not_stop_the_others(reserve, inbox):
    parcel = reserve("P1")
    parcel.recipient = Recipient(phone="555-0100")
    failing = SmsNotifier("https://sms.example", refuse_connection)
    RecipientNotifications([failing, inbox]).parcel_ready(parcel, "123456")
    assert inbox.last_pickup_code() == "123456"

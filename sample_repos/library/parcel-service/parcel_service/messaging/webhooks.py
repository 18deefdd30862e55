"""Signed webhooks that tell a courier what became of its parcels."""

import hashlib
import hmac
import json
import logging
import time
from collections.abc import Callable
from datetime import datetime

from parcel_service.domain.models import Courier, Parcel
from parcel_service.messaging.transport import Post

SIGNATURE_HEADER = "X-Parcel-Signature"
MAX_DELIVERY_ATTEMPTS = 3
FIRST_RETRY_DELAY_SECONDS = 0.5

logger = logging.getLogger(__name__)


def sign_payload(secret: str, body: bytes) -> str:
    """Sign a webhook body with HMAC-SHA256 under the courier's own secret."""
    return "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()


class WebhookPublisher:
    """Posts parcel events to the address that each courier registered."""

    def __init__(self, post: Post, sleep: Callable[[float], None] = time.sleep) -> None:
        self._post = post
        self._sleep = sleep

    def publish(self, courier: Courier, parcel: Parcel, now: datetime) -> None:
        """Send a signed webhook with the parcel's new status and its fee."""
        if courier.webhook_url is None:
            return
        event = {
            "event": f"parcel.{parcel.status}",
            "tracking_number": parcel.tracking_number,
            "fee_cents": parcel.fee_cents,
            "time": now.isoformat(),
        }
        body = json.dumps(event).encode()
        headers = {SIGNATURE_HEADER: sign_payload(courier.webhook_secret, body)}
        self._deliver_with_retries(courier.webhook_url, body, headers)

    def _deliver_with_retries(self, url: str, body: bytes, headers: dict[str, str]) -> None:
        """Retry a failed delivery, doubling the delay each time."""
        for attempt in range(MAX_DELIVERY_ATTEMPTS):
            if attempt:
                self._sleep(FIRST_RETRY_DELAY_SECONDS * 2 ** (attempt - 1))
            try:
                self._post(url, body, headers)
            except OSError as error:
                logger.warning("Webhook attempt %d to %s failed: %s", attempt + 1, url, error)
            else:
                return

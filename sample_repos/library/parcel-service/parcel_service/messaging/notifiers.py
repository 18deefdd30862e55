"""Tells recipients about their parcels, on every channel that can reach them."""

import json
import logging
import smtplib
from abc import ABC, abstractmethod
from email.message import EmailMessage

from parcel_service.domain.models import Parcel, Recipient
from parcel_service.messaging.transport import TIMEOUT_SECONDS, Post

SENDER_ADDRESS = "lockers@parcels.example"

logger = logging.getLogger(__name__)


class Notifier(ABC):
    """One channel to recipients."""

    @abstractmethod
    def send(self, recipient: Recipient, subject: str, text: str) -> None:
        """Deliver the message, or do nothing if the recipient is not on this channel."""


class EmailNotifier(Notifier):
    """Sends email through an SMTP relay."""

    def __init__(self, smtp_host: str) -> None:
        self._smtp_host = smtp_host

    def send(self, recipient: Recipient, subject: str, text: str) -> None:
        if recipient.email is None:
            return
        message = EmailMessage()
        message["Subject"] = subject
        message.set_content(text)
        message["From"], message["To"] = SENDER_ADDRESS, recipient.email
        with smtplib.SMTP(self._smtp_host, timeout=TIMEOUT_SECONDS) as relay:
            relay.send_message(message)


class SmsNotifier(Notifier):
    """Sends text messages through an SMS gateway."""

    def __init__(self, gateway_url: str, post: Post) -> None:
        self._gateway_url = gateway_url
        self._post = post

    def send(self, recipient: Recipient, subject: str, text: str) -> None:
        if recipient.phone is not None:
            body = json.dumps({"to": recipient.phone, "text": text}).encode()
            self._post(self._gateway_url, body, {})


class ConsoleNotifier(Notifier):
    """Prints messages, for development without a relay or a gateway."""

    def send(self, recipient: Recipient, subject: str, text: str) -> None:
        print(f"To {recipient.email or recipient.phone}: {subject}. {text}", flush=True)


class RecipientNotifications:
    """Words each notification and hands it to all channels."""

    def __init__(self, notifiers: list[Notifier]) -> None:
        self._notifiers = notifiers

    def parcel_ready(self, parcel: Parcel, code: str) -> None:
        """Send the pickup code, the locker and the collection deadline."""
        text = (
            f"Parcel {parcel.tracking_number} is in locker {parcel.locker_id}. "
            f"Collect it by {parcel.deadline:%d %B, %H:%M} UTC with pickup code {code}."
        )
        self._broadcast(parcel.recipient, "Your parcel has arrived", text)

    def parcel_expired(self, parcel: Parcel) -> None:
        """Tell the recipient that the parcel is going back to its sender."""
        text = f"Parcel {parcel.tracking_number} was not collected and goes back to its sender."
        self._broadcast(parcel.recipient, "Your parcel is being returned", text)

    def _broadcast(self, recipient: Recipient, subject: str, text: str) -> None:
        """A channel that fails is logged, and does not stop the other channels."""
        for notifier in self._notifiers:
            try:
                notifier.send(recipient, subject, text)
            except OSError:
                logger.exception("%s could not send a notification", type(notifier).__name__)

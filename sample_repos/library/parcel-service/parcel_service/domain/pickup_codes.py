"""Pickup codes, and the lock-out that stops people from guessing them."""

import hashlib
import hmac
import secrets
from datetime import datetime, timedelta

from parcel_service.domain.models import Parcel

PICKUP_CODE_DIGITS = 6
MAX_FAILED_ATTEMPTS = 5
LOCKOUT_PERIOD = timedelta(minutes=15)


class PickupCodes:
    """Issues and checks codes. Only a keyed hash is stored: six digits are easy to enumerate."""

    def __init__(self, secret: str) -> None:
        self._secret = secret.encode()

    def issue(self, parcel: Parcel) -> str:
        """Generate a random pickup code, keep its hash on the parcel and return the code."""
        code = str(secrets.randbelow(10**PICKUP_CODE_DIGITS)).zfill(PICKUP_CODE_DIGITS)
        parcel.code_hash = self._hash(parcel, code)
        return code

    def matches(self, parcel: Parcel, code: str) -> bool:
        """Compare in constant time, so that timing gives nothing away."""
        return hmac.compare_digest(parcel.code_hash or "", self._hash(parcel, code))

    def _hash(self, parcel: Parcel, code: str) -> str:
        message = f"{parcel.tracking_number}:{code}".encode()
        return hmac.new(self._secret, message, hashlib.sha256).hexdigest()


def is_locked_out(parcel: Parcel, now: datetime) -> bool:
    return parcel.locked_until is not None and now < parcel.locked_until


def register_failed_attempt(parcel: Parcel, now: datetime) -> None:
    """Count a wrong pickup code, and lock the parcel after too many in a row."""
    parcel.failed_attempts += 1
    if parcel.failed_attempts >= MAX_FAILED_ATTEMPTS:
        parcel.locked_until = now + LOCKOUT_PERIOD
        parcel.failed_attempts = 0

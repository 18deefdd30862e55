"""Admits couriers to the API, and shuts them out again."""

import hashlib
import secrets

from parcel_service.domain.errors import AuthenticationError, InvalidRequestError
from parcel_service.domain.models import Courier
from parcel_service.storage.repositories import Store

API_KEY_BYTES = 32


def hash_api_key(api_key: str) -> str:
    """Keys are long and random, so a plain SHA-256 hash is safe to store."""
    return hashlib.sha256(api_key.encode()).hexdigest()


class CourierService:
    """Issues, checks and revokes API keys."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def register(self, name: str, webhook_url: str | None = None) -> tuple[Courier, str]:
        """Create a courier and its API key. The key cannot be shown again."""
        if webhook_url is not None and not webhook_url.startswith("https://"):
            raise InvalidRequestError("A webhook address must use HTTPS.")
        api_key = secrets.token_urlsafe(API_KEY_BYTES)
        webhook_secret = secrets.token_urlsafe(API_KEY_BYTES)
        with self._store.transaction():
            key_hash = hash_api_key(api_key)
            return self._store.couriers.add(name, key_hash, webhook_url, webhook_secret), api_key

    def authenticate(self, api_key: str) -> Courier:
        """Identify the courier behind a request by its API key."""
        courier = self._store.couriers.find_by_key_hash(hash_api_key(api_key))
        if courier is None:
            raise AuthenticationError("The API key is missing, unknown or revoked.")
        return courier

    def revoke_key(self, courier_id: int) -> None:
        """Revoke a courier's API key with immediate effect."""
        with self._store.transaction():
            self._store.couriers.revoke(self._store.couriers.get(courier_id))

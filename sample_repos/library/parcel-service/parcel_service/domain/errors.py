"""Refusals that a caller can act on. Each has a stable code that clients rely on."""


class ParcelServiceError(Exception):
    code = "error"


class InvalidRequestError(ParcelServiceError):
    code = "invalid_request"


class AuthenticationError(ParcelServiceError):
    code = "unauthenticated"


class NotFoundError(ParcelServiceError):
    code = "not_found"


class ConflictError(ParcelServiceError):
    code = "conflict"


class LockerFullError(ConflictError):
    code = "locker_full"


class WrongPickupCodeError(ParcelServiceError):
    code = "wrong_pickup_code"


class LockedOutError(ParcelServiceError):
    code = "locked_out"

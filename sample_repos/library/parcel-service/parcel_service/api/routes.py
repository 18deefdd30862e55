"""The endpoints. Couriers send an API key; at a terminal, the pickup code is the credential."""

from http import HTTPStatus
from typing import Any

from parcel_service.api.routing import Request, Response, Router
from parcel_service.domain.errors import InvalidRequestError
from parcel_service.domain.models import Parcel, Recipient, Size
from parcel_service.services.network import LockerNetwork

router = Router()


@router.post("/parcels")
def reserve_compartment(network: LockerNetwork, request: Request) -> Response:
    """Reserve a compartment for a parcel that is on its way."""
    parcel = network.deliveries.reserve(
        network.couriers.authenticate(request.api_key),
        request.text("tracking_number"),
        request.text("locker_id"),
        parse_size(request.text("size")),
        Recipient(request.optional_text("email"), request.optional_text("phone")),
    )
    return HTTPStatus.CREATED, describe(parcel)


@router.get("/parcels/{tracking_number}")
def track_parcel(network: LockerNetwork, request: Request, tracking_number: str) -> Response:
    """Show a courier the status and history of one of its parcels."""
    courier = network.couriers.authenticate(request.api_key)
    parcel = network.store.parcels.owned_by(courier, tracking_number)
    history = network.store.audit_log.history(tracking_number)
    return HTTPStatus.OK, describe(parcel) | {"history": history}


@router.post("/parcels/{tracking_number}/deposit")
def deposit_parcel(network: LockerNetwork, request: Request, tracking_number: str) -> Response:
    """Confirm that the parcel is in its compartment."""
    courier = network.couriers.authenticate(request.api_key)
    return HTTPStatus.OK, describe(network.deliveries.deposit(courier, tracking_number))


@router.post("/parcels/{tracking_number}/cancel")
def cancel_reservation(network: LockerNetwork, request: Request, tracking_number: str) -> Response:
    """Give up a reservation."""
    courier = network.couriers.authenticate(request.api_key)
    return HTTPStatus.OK, describe(network.deliveries.cancel(courier, tracking_number))


@router.post("/parcels/{tracking_number}/return")
def return_parcel(network: LockerNetwork, request: Request, tracking_number: str) -> Response:
    """Take an expired parcel back."""
    courier = network.couriers.authenticate(request.api_key)
    return HTTPStatus.OK, describe(network.deliveries.return_to_sender(courier, tracking_number))


@router.post("/lockers/{locker_id}/pickups")
def collect_parcel(network: LockerNetwork, request: Request, locker_id: str) -> Response:
    """Check a pickup code, and tell the terminal which door to open."""
    tracking_number, code = request.text("tracking_number"), request.text("code")
    return HTTPStatus.OK, {"door": network.pickups.collect(locker_id, tracking_number, code).door}


def parse_size(name: str) -> Size:
    try:
        return Size[name.upper()]
    except KeyError:
        raise InvalidRequestError("The size must be small, medium or large.") from None


def describe(parcel: Parcel) -> dict[str, Any]:
    """The courier's view of a parcel, which never includes the pickup code."""
    return {
        "tracking_number": parcel.tracking_number,
        "status": parcel.status,
        "locker_id": parcel.locker_id,
        "door": parcel.door,
        "deadline": parcel.deadline.isoformat(),
        "fee_cents": parcel.fee_cents,
    }

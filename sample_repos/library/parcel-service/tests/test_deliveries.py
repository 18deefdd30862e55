import pytest
from parcel_service.domain.errors import ConflictError, LockerFullError, NotFoundError
from parcel_service.domain.models import Size
from parcel_service.services.network import LockerNetwork


def test_the_smallest_free_compartment_is_reserved(reserve):
    assert [reserve(number).door for number in ("P1", "P2", "P3")] == [2, 3, 1]


def test_a_full_locker_refuses_the_reservation(reserve):
    reserve("P1", Size.LARGE)
    with pytest.raises(LockerFullError):
        reserve("P2", Size.LARGE)


def test_cancelling_frees_the_compartment(network: LockerNetwork, courier, reserve):
    door = reserve("P1").door
    network.deliveries.cancel(courier, "P1")
    assert reserve("P2").door == door


def test_a_reservation_lapses_after_four_hours(network: LockerNetwork, courier, reserve, clock):
    door = reserve("P1").door
    clock.advance(hours=4)
    with pytest.raises(ConflictError):
        network.deliveries.deposit(courier, "P1")
    assert network.expiry.sweep() == 1
    assert reserve("P2").door == door


def test_a_courier_cannot_touch_another_couriers_parcel(network: LockerNetwork, reserve):
    reserve("P1")
    rival, _ = network.couriers.register("Ostrel Express")
    with pytest.raises(NotFoundError):
        network.deliveries.cancel(rival, "P1")


@pytest.mark.usefixtures("pickup_code")
def test_an_uncollected_parcel_is_returned(network: LockerNetwork, courier, clock, inbox):
    with pytest.raises(ConflictError):
        network.deliveries.return_to_sender(courier, "P1")
    clock.advance(days=7)
    network.expiry.sweep()
    assert "goes back to its sender" in inbox.texts[-1]
    assert network.deliveries.return_to_sender(courier, "P1").status == "returned"

import sqlite3

import pytest
from parcel_service.domain.errors import LockedOutError, NotFoundError, WrongPickupCodeError
from parcel_service.services.network import LockerNetwork


def test_a_pickup_code_works_once(network: LockerNetwork, pickup_code):
    assert network.pickups.collect("market", "P1", pickup_code).door == 2
    with pytest.raises(NotFoundError):
        network.pickups.collect("market", "P1", pickup_code)


def test_five_wrong_codes_lock_the_parcel(network: LockerNetwork, pickup_code, clock):
    for _ in range(5):
        with pytest.raises(WrongPickupCodeError):
            network.pickups.collect("market", "P1", "wrong")
    with pytest.raises(LockedOutError):
        network.pickups.collect("market", "P1", pickup_code)
    clock.advance(minutes=15)
    assert network.pickups.collect("market", "P1", pickup_code).status == "collected"


@pytest.mark.parametrize(("hours", "fee_cents"), [(1, 0), (72, 0), (73, 150), (97, 300)])
def test_storage_is_charged_by_the_day(
    network: LockerNetwork, pickup_code, clock, hours, fee_cents
):
    clock.advance(hours=hours)
    assert network.pickups.collect("market", "P1", pickup_code).fee_cents == fee_cents


def test_the_audit_log_is_append_only(network: LockerNetwork, pickup_code, connection):
    network.pickups.collect("market", "P1", pickup_code)
    for statement in ("DELETE FROM audit_log", "UPDATE audit_log SET actor = ''"):
        with pytest.raises(sqlite3.IntegrityError):
            connection.execute(statement)
    actions = [entry["action"] for entry in network.store.audit_log.history("P1")]
    assert actions == ["reserved", "deposited", "collected"]

import io
import json

import pytest
from parcel_service.api.application import Application
from parcel_service.cli import main
from parcel_service.services.network import LockerNetwork

RESERVATION = {"tracking_number": "P1", "locker_id": "market", "size": "small", "phone": "555-0100"}


def call(network: LockerNetwork, method, path, body=None, api_key=""):
    content = json.dumps(body or {}).encode()
    environ = {
        "REQUEST_METHOD": method,
        "PATH_INFO": path,
        "HTTP_AUTHORIZATION": f"Bearer {api_key}",
        "CONTENT_LENGTH": str(len(content)),
        "wsgi.input": io.BytesIO(content),
    }
    statuses = []
    [reply] = Application(network)(environ, lambda status, headers: statuses.append(status))
    return int(statuses[0][:3]), json.loads(reply)


def test_a_parcel_goes_from_reservation_to_pickup(network: LockerNetwork, inbox):
    _, api_key = network.couriers.register("Ostrel Express")
    assert call(network, "POST", "/parcels", RESERVATION, api_key)[0] == 201
    assert call(network, "POST", "/parcels/P1/deposit", api_key=api_key)[0] == 200
    pickup = {"tracking_number": "P1", "code": inbox.last_pickup_code()}
    assert call(network, "POST", "/lockers/market/pickups", pickup) == (200, {"door": 2})
    assert call(network, "GET", "/parcels/P1", api_key=api_key)[1]["status"] == "collected"


def test_a_revoked_key_is_refused(network: LockerNetwork):
    courier, api_key = network.couriers.register("Ostrel Express")
    network.couriers.revoke_key(courier.id)
    assert call(network, "POST", "/parcels", RESERVATION, api_key)[0] == 401


@pytest.mark.parametrize("change", [{"size": "huge"}, {"phone": None}, {"locker_id": 7}])
def test_a_bad_reservation_gets_an_error_code(network: LockerNetwork, change):
    _, api_key = network.couriers.register("Ostrel Express")
    status, reply = call(network, "POST", "/parcels", RESERVATION | change, api_key)
    assert (status, reply["error"]) == (400, "invalid_request")


def test_an_operator_sets_up_a_network(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PARCEL_DATABASE", str(tmp_path / "parcels.db"))
    monkeypatch.setenv("PARCEL_CODE_SECRET", "for-tests")
    assert main(["add-locker", "market", "small", "large"]) == 0
    assert main(["add-courier", "Ostrel Express"]) == 0
    assert "API key: " in capsys.readouterr().out
    assert main(["revoke-key", "2"]) == 1

import pytest

from codeloupe.storage.loopback import is_loopback


@pytest.mark.parametrize(
    "host",
    ["localhost", "LocalHost.", "db.localhost", "127.8.0.1", "127.1", "::1", "::ffff:127.0.0.1"],
)
def test_every_spelling_of_this_computer(host):
    assert is_loopback(host)


@pytest.mark.parametrize("host", [None, "", "localhost.example", "127.0.0.1.example", "192.0.2.1"])
def test_other_hosts(host):
    assert not is_loopback(host)

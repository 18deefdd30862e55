"""Recognising this computer's own addresses, which are never reached through a proxy."""

import ipaddress
import socket
from contextlib import suppress


def is_loopback(hostname: str | None) -> bool:
    """Whether a URL's host is this computer, in any spelling. No name is looked up."""
    name = (hostname or "").lower().removesuffix(".")
    with suppress(OSError, ValueError):
        name = socket.inet_ntoa(socket.inet_aton(name))  # short forms, such as 127.1
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name.rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified

"""The access settings: the key, the host names, the folders and the limits."""

import ipaddress
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from codeloupe.errors import CodeloupeError
from codeloupe.settings import Settings

PREFIX = "/api"
KEY_HEADER = "X-API-Key"

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_EVERY_INTERFACE = ("", "0.0.0.0", "::")


@dataclass(frozen=True, kw_only=True)
class Access:
    key: str = field(repr=False)
    hosts: tuple[str, ...]
    exposed: bool
    """Other machines can reach the server, directly or through a proxy."""
    folders: tuple[Path, ...]
    rate: int
    body_mb: float

    @classmethod
    def of(cls, settings: Settings, address: str | None) -> Self:
        """Raises if a server listening on `address` would be open to other machines."""
        address = address or ""
        named = [_listed_host(name) for name in settings.api_hosts.split(",") if name.strip()]
        exposed = not all(map(is_loopback, (address, *named)))
        key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        if exposed and not key:
            where = ", ".join(named) if is_loopback(address) else address or "every address"
            raise CodeloupeError(
                f"Serving on {where} lets other machines in, so it needs a key. "
                "Set CODELOUPE_API_KEY to a long random value."
            )
        own = [] if address in _EVERY_INTERFACE else [address.lower()]
        folders = filter(None, map(str.strip, settings.api_folders.split(os.pathsep)))
        return cls(
            key=key,
            hosts=tuple(dict.fromkeys([*_LOOPBACK, *own, *named])),
            exposed=exposed,
            folders=tuple(map(_listed_folder, folders)),
            rate=settings.api_rate,
            body_mb=settings.api_body_mb,
        )

    def admits(self, key: bytes) -> bool:
        return not self.key or secrets.compare_digest(key.strip(), self.key.encode())


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def host_in(authority: str) -> str:
    """The name in `host:port`, or nothing if that is not what was given."""
    try:
        parts = urlsplit(f"//{authority}")
        _ = parts.port
    except ValueError:
        return ""
    is_plain = parts.netloc == authority and "@" not in authority
    return (parts.hostname or "").removesuffix(".") if is_plain else ""


def _listed_host(text: str) -> str:
    if "*" in text or not (host := host_in(text.strip())):
        raise CodeloupeError(
            f"CODELOUPE_API_HOSTS holds {text.strip()!r}, which is not a host name. "
            "List names such as code.example.com, with commas between them."
        )
    return host


def _listed_folder(text: str) -> Path:
    if not (folder := Path(text).expanduser()).is_absolute():
        raise CodeloupeError(f"CODELOUPE_API_FOLDERS holds {text!r}. Give each folder's full path.")
    return folder.resolve()

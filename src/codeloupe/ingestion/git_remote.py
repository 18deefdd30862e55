"""Recognise the address of a git repository, and keep its credentials apart."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

_URL = re.compile(r"(?P<scheme>https?|ssh|git|file)://(?P<rest>.*)", re.IGNORECASE | re.DOTALL)
# Without a user, only a dotted host or a `.git` ending tells `host:path` from a file name.
_SCP_LIKE = re.compile(
    r"""
      \w[\w.+-]*@(?:\w[\w.-]*|\[[0-9a-fA-F:]+\]):(?![:\\])\S+
    | \w[\w-]*(?:\.[\w-]+)+:(?![:\\]|//)[^\s@]*/[^\s@]+
    | \w[\w-]+:(?![:\\]|//)[^\s@]+\.git/?
    """,
    re.VERBOSE,
)
_HOST_AND_PORT = re.compile(r"(?:\[[^\]]*\]|[^:]*)(?::\d*)?")
_TREE_PAGES = (
    re.compile(r"(?P<repository>.+?)/-/tree/(?P<ref>.+)"),
    re.compile(r"(?P<repository>[^/]+/[^/]+/[^/]+)/tree/(?P<ref>.+)(?<!\.git)"),
)


@dataclass(frozen=True)
class Remote:
    """A repository to clone. Only `url` may hold credentials."""

    url: str = field(repr=False)
    ref: str | None
    display: str
    name: str
    # In a pasted `/tree/a/b` address, only the server knows where the branch's name ends.
    ref_may_end_in_folder: bool = False

    @property
    def public_url(self) -> str:
        """The address that git needs, without credentials."""
        match = _URL.fullmatch(self.url)
        if not match:
            return self.url
        login, address = _split_login(match["scheme"], match["rest"])
        return _join(match["scheme"], _public_login(match["scheme"], login), address)


def parse_remote(location: str) -> Remote | None:
    """Return the repository that `location` names, or None if it is not a git address."""
    location = location.strip()
    if match := _URL.fullmatch(location):
        return _parse_url(match["scheme"].lower(), match["rest"])
    if bare := _parse_bare_repository(location):
        return bare
    address, _, ref = location.partition("#")
    if _SCP_LIKE.fullmatch(address):
        return _remote(address, address, ref)
    return None


def _parse_url(scheme: str, rest: str) -> Remote:
    login, rest = _split_login(scheme, rest)
    address, _, ref = rest.partition("#")
    page = ""
    if scheme.startswith("http"):
        address, _, query = address.partition("?")
        if query.startswith("tab="):
            ref = ""  # On GitHub's README tab, the fragment is a heading.
        address = address.rstrip("/")
        if tree := _TREE_PAGES[0].fullmatch(address) or _TREE_PAGES[1].fullmatch(address):
            page, address, ref = address, tree["repository"], unquote(tree["ref"])
    url = _join(scheme, login, address)
    public_url = _join(scheme, _public_login(scheme, login), address)
    if page and "/" in ref:
        return Remote(url, ref, f"{scheme}://{page}", _name(address), ref_may_end_in_folder=True)
    return _remote(url, public_url, ref)


def _parse_bare_repository(location: str) -> Remote | None:
    for path, ref in ((location, ""), location.rpartition("#")[::2]):
        try:
            folder = Path(path).expanduser()
            if path and _is_bare_repository(folder):
                absolute = str(folder.resolve())
                return _remote(absolute, absolute, ref)
        except (OSError, RuntimeError, ValueError):
            continue  # Not a usable path on this system.
    return None


def _is_bare_repository(folder: Path) -> bool:
    return (
        (folder / "HEAD").is_file()
        and (folder / "objects").is_dir()
        and (folder / "refs").is_dir()
        and not os.path.lexists(folder / ".git")
    )


def _remote(url: str, public_url: str, ref: str) -> Remote:
    display = f"{public_url}#{ref}" if ref else public_url
    return Remote(url, ref or None, display, _name(public_url))


def _split_login(scheme: str, rest: str) -> tuple[str, str]:
    """Split `user:password@host/path`, also when the password holds an unescaped `/` or `#`."""
    if scheme == "file":
        return "", rest
    authority = re.split(r"[/?#]", rest, maxsplit=1)[0]
    if "@" in authority:
        end = authority.rindex("@")
    elif "@" in rest and not _HOST_AND_PORT.fullmatch(authority):
        end = rest.index("@")
    else:
        return "", rest
    return quote(rest[:end], safe=":%"), rest[end + 1 :]


def _public_login(scheme: str, login: str) -> str:
    # ssh needs its user name. Over HTTP, the user name is often the token itself.
    return login.partition(":")[0] if scheme == "ssh" else ""


def _join(scheme: str, login: str, address: str) -> str:
    return f"{scheme}://{login}@{address}" if login else f"{scheme}://{address}"


def _name(address: str) -> str:
    parts = (part.removesuffix(".git") for part in reversed(re.split(r"[/\\:]", address)))
    return unquote(next(filter(None, parts), "repository"))

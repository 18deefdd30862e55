"""Recognise the address of a git repository, and keep its credentials apart."""

import itertools
import os
import re
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import parse_qs, quote, unquote

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.forge_urls import HEADS, KNOWN_HOSTS, TAGS, Page, parse_page
from codeloupe.storage.loopback import is_loopback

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
_WITHOUT_SCHEME = re.compile(
    r"(?P<host>(?:[a-z0-9][a-z0-9-]*\.)+[a-z]{2,}|localhost|\d+(?:\.\d+){3})(?::\d+)?"
    r"/(?:[^/\s]+/[^/\s].*|[^/\s]+\.git(?:[/#].*)?)",
    re.IGNORECASE,
)
_HOST_ALIASES = {f"www.{host}": host for host in KNOWN_HOSTS} | {"github.dev": "github.com"}
_RAW_FILE = re.compile(r"^raw\.githubusercontent\.com/([^/]+/[^/]+)/")
_ANCHOR = re.compile(r"readme|[\w-]+-ov-file|user-content-.+|L\d+(C\d+)?(-L?\d+(C\d+)?)?", re.I)
_CLONE_COMMAND = re.compile(r"(?:[$>%]\s*)?(?P<program>git|gh\s+repo)\s+clone\s+(?P<rest>.+)", re.S)
_REF_OPTION = re.compile(r"(?:-[lnqsv]*b|--branch=?|--revision=?)(.*)")


@dataclass(frozen=True)
class Remote:
    """A repository to clone. Only `url` may hold credentials."""

    url: str = field(repr=False)
    ref: str | None
    display: str
    name: str
    # In a pasted `/tree/a/b` address, only the server knows where the branch's name ends.
    ref_may_end_in_folder: bool = False
    is_tag: bool = False
    anchor: str = ""
    """A fragment such as `readme`: a place on the page, unless a branch or tag has that name."""
    fallback_url: str = field(default="", repr=False)
    """The whole address, where what looks like a page could be a repository in a subgroup."""
    problem: str = ""
    """Why the address names no version that can be cloned."""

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
    location = location.strip().strip("\"'`<>").strip()
    if command := _CLONE_COMMAND.fullmatch(location):
        return _parse_command(command["program"], command["rest"])
    if match := _URL.fullmatch(location):
        return _parse_url(match["scheme"].lower(), match["rest"])
    if bare := _parse_bare_repository(location):
        return bare
    if match := _WITHOUT_SCHEME.fullmatch(location):
        if _is_local(location, match["host"]):
            return None
        return _parse_url("http" if is_loopback(match["host"]) else "https", location)
    address, _, ref = location.partition("#")
    if _SCP_LIKE.fullmatch(address):
        return _remote(address, address, ref)
    return None


def _is_local(location: str, host: str) -> bool:
    """A mistyped path under a folder such as `my.app` is not sent to the network either."""
    is_known = _HOST_ALIASES.get(host.lower(), host.lower()) in KNOWN_HOSTS
    return os.path.lexists(location) or (not is_known and os.path.lexists(host))


def _parse_command(program: str, rest: str) -> Remote | None:
    """Only the address and the branch are taken from a pasted command. Nothing of it is run."""
    lexer = shlex.shlex(rest, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        words = list(lexer)
    except ValueError:  # an unclosed quotation mark
        return None
    if {"checkout", "switch"} & {b for a, b in itertools.pairwise(words) if a == "git"}:
        raise CodeloupeError("Paste only the clone command, or the address with #branch after it.")
    remote, ref = None, ""
    arguments = itertools.takewhile(lambda word: word not in ("&&", ";", "|"), words)
    for word in arguments:
        if option := _REF_OPTION.fullmatch(word):
            ref = option[1] or next(arguments, "")
        elif word in ("--reference", "--reference-if-able", "--bundle-uri"):
            next(arguments, "")  # its value is an address too
        elif remote is None:
            on_github = program != "git" and re.fullmatch(r"[\w-]+/[\w.-]+", word)
            remote = parse_remote(f"https://github.com/{word}" if on_github else word)
    return _remote(remote.url, remote.public_url, ref) if remote and ref else remote


def _parse_url(scheme: str, rest: str) -> Remote:
    login, rest = _split_login(scheme, rest)
    address, _, fragment = rest.partition("#")
    if scheme.startswith("http"):
        return _parse_web_address(scheme, login, address, fragment)
    public_url = _join(scheme, _public_login(scheme, login), address)
    return _remote(_join(scheme, login, address), public_url, fragment)


def _parse_web_address(scheme: str, login: str, address: str, fragment: str) -> Remote:
    address, _, query = address.partition("?")
    host, slash, path = address.rstrip("/ ").replace(" ", "%20").partition("/")
    address = _HOST_ALIASES.get(host.lower(), host) + slash + path
    address = _RAW_FILE.sub(r"github.com/\1/raw/", address)
    if page := parse_page(address, query):
        return _remote_of_page(scheme, login, address, page)
    url, public_url = _join(scheme, login, address), f"{scheme}://{address}"
    if "tab" in parse_qs(query):
        return _remote(url, public_url, "")  # On GitHub's README tab, the fragment is a heading.
    remote = _remote(url, public_url, fragment.rstrip("/"))
    return replace(remote, ref=None, anchor=fragment) if _ANCHOR.fullmatch(fragment) else remote


def _remote_of_page(scheme: str, login: str, address: str, page: Page) -> Remote:
    """An update parses `display` again, so it keeps the page unless `#ref` says the same."""
    ref, may_end_in_folder, problem = page.target
    ref = HEADS + ref if _ANCHOR.fullmatch(ref) else ref  # or it would pass for an anchor
    remote = _remote(_join(scheme, login, page.repository), f"{scheme}://{page.repository}", ref)
    if not (may_end_in_folder or problem or page.may_be_repository):
        return remote
    return replace(
        remote,
        display=f"{scheme}://{address}",
        ref_may_end_in_folder=may_end_in_folder,
        fallback_url=_join(scheme, login, address) if page.may_be_repository else "",
        problem=problem,
    )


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
    name = ref.removeprefix(HEADS).removeprefix(TAGS)
    return Remote(url, name or None, display, _name(public_url), is_tag=ref.startswith(TAGS))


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

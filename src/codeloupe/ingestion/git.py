"""Clone a repository, and ask a work tree which files it tracks and ignores."""

import contextlib
import os
import re
import shlex
import shutil
import stat
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from codeloupe.errors import CodeloupeError, LimitError, StorageError
from codeloupe.ingestion.forge_urls import HASH, HEADS, TAGS
from codeloupe.ingestion.git_process import Git, GitMissingError
from codeloupe.ingestion.git_remote import Remote, parse_remote
from codeloupe.jobs import check_cancelled
from codeloupe.storage.loopback import is_loopback

__all__ = ["Remote", "clone", "fetch_history", "ignored_paths", "parse_remote", "tracked_files"]

_PROTOCOLS = "https:http:ssh:git:file"
_SHALLOW = ("--quiet", "--depth=1", "--no-recurse-submodules")
_HISTORY = ("--quiet", "--no-tags", "--no-auto-gc", "--update-shallow", "--no-recurse-submodules")
_LISTING_SECONDS = 120
_SUBMODULE_MODE = "160000"
_INVALID_REF = re.compile(r"^-|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{")
_INVALID_ADDRESS = re.compile(r"^-|^[\w+.-]*::|://(?:[^/]*@)?-|[\x00-\x1f\x7f]")
_COMMIT = re.compile(r"[0-9a-f]{40}", re.IGNORECASE)
_SSH_BATCH_OPTIONS = {"ssh": "-o BatchMode=yes", "plink": "-batch"}
_NOT_AN_ADDRESS = "That is not a git address. Use an https, ssh, git or file URL."
_NO_SUCH_REF = (
    "it has no branch or tag {ref!r}. Check the name, or leave it out for the default branch."
)
_NO_SUCH_COMMIT = "it has no commit {ref!r}, or serves only branches and tags. Check the hash."
# The first match wins: ssh and the server state the cause before git's own vaguer summary.
_CAUSES = (
    (
        r"couldn't find remote ref refs/(pull|merge-requests)",
        "it does not serve that pull request ({ref}). Check the number, or paste the address of "
        "its branch.",
    ),
    (r"remote branch .* not found|couldn't find remote ref", _NO_SUCH_REF),
    (r"not our ref|unadvertised object", _NO_SUCH_COMMIT),
    (
        r"host key verification failed|host key is not cached",
        "ssh does not trust this host. Connect once with ssh in a terminal to check its key.",
    ),
    (
        r"permission denied \(|too many authentication failures",
        "ssh authentication failed. Add your key to the ssh agent (ssh-add) and to the server.",
    ),
    (
        r"authentication failed|could not read (username|password)|unable to get password"
        r"|access denied|returned error: 40[13]",
        "authentication failed, or the repository does not exist. Check the address. If it is "
        "private, clone it once in a terminal so that git's credential helper keeps your login.",
    ),
    (
        r"could not resolve|failed to connect|couldn't connect|unable to (connect|look up)"
        r"|connection (refused|timed out|reset|closed)|no route to host|network is unreachable",
        "the host cannot be reached. Check the address, your network and any proxy.",
    ),
    (
        r"ssl certificate|certificate verif",
        "the server's certificate is not trusted. Set git's http.sslCAInfo to its authority.",
    ),
    (
        r"repository.* (not found|does not exist)|does not appear to be a git repo"
        r"|is this a git repository|could not be found|not exported|returned error: 404",
        "the repository was not found. Check the address, and that your account can read it.",
    ),
)


def clone(remote: Remote, target: Path, seconds: float) -> str:
    """Make a shallow clone in the new folder `target` and return its commit.

    A failure leaves no folder behind.
    """
    if _INVALID_ADDRESS.search(remote.url):
        raise CodeloupeError(_NOT_AN_ADDRESS)
    if remote.ref and not remote.ref_may_end_in_folder and _INVALID_REF.search(remote.ref):
        raise _failure(remote, _NO_SUCH_REF.format(ref=remote.ref))
    try:
        target.mkdir(parents=True)
    except OSError as error:
        raise StorageError(f"Cannot create {target} for the clone: {error.strerror}.") from error
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(_delete, target)
        try:
            commit = _clone_either(remote, target.resolve(), time.monotonic() + seconds)
        except TimeoutError:
            raise _timed_out(remote, seconds) from None
        on_failure.pop_all()
    return commit


def fetch_history(remote: Remote, commit: str, target: Path, seconds: float) -> None:
    """Bring a commit and its ancestors into the bare repository `target`, and make it HEAD."""
    if _INVALID_ADDRESS.search(remote.url):
        raise CodeloupeError(_NOT_AN_ADDRESS)
    target.mkdir(parents=True, exist_ok=True)
    git = Git(target, time.monotonic() + seconds, _PROTOCOLS, {"GIT_DIR": str(target)})
    fetch = ("fetch", *_HISTORY, "--", remote.public_url)
    try:
        git.run("init", "--quiet", "--bare", "--template=")
        network = _ssh_environment(git, remote) | _proxy_exceptions(remote)
        git = replace(git, environment={**git.environment, **network})
        try:
            _contact(git, remote, *fetch, commit)
        except CodeloupeError:  # some servers give only branches and tags
            check_cancelled()
            _contact(git, remote, *fetch, f"+{HEADS}*:refs/fetched/*", f"+{TAGS}*:{TAGS}*")
        if not git.run("update-ref", "HEAD", commit).succeeded:
            raise _failure(remote, "it no longer has the indexed commit. Update the source first.")
    except TimeoutError:
        raise _timed_out(remote, seconds) from None


def _timed_out(remote: Remote, seconds: float) -> LimitError:
    return LimitError(
        f"Cloning {remote.display} timed out after {seconds:g} seconds. "
        "Check your network, or raise CODELOUPE_CLONE_SECONDS."
    )


def _clone_either(remote: Remote, target: Path, deadline: float) -> str:
    try:
        return _clone(remote, target, deadline)
    except CodeloupeError:
        check_cancelled()
        if remote.fallback_url:
            _delete(target)
            whole = Remote(remote.fallback_url, None, remote.display, remote.name)
            with contextlib.suppress(CodeloupeError):
                return _clone(whole, target, deadline)
        raise


def _clone(remote: Remote, target: Path, deadline: float) -> str:
    if remote.problem:
        raise _failure(remote, remote.problem)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # These attributes outrank the repository's own, so it can select no filter, such as LFS.
        template = Path(scratch)
        (template / "info").mkdir()
        (template / "info" / "attributes").write_text("* -filter\n")

        git = Git(template, deadline, _PROTOCOLS)
        git = replace(git, environment=_ssh_environment(git, remote) | _proxy_exceptions(remote))
        ref = _resolve(git, remote)
        if _COMMIT.fullmatch(ref) or ref.startswith("refs/"):
            git.run("init", "--quiet", f"--template={template}", str(target))
            git = replace(git, folder=target)
            _contact(git, remote, "fetch", *_SHALLOW, "--", remote.public_url, ref)
            _contact(git, remote, "checkout", "--quiet", "--no-recurse-submodules", "FETCH_HEAD")
        else:
            options = [*_SHALLOW, "--no-local", f"--template={template}"]
            options += [f"--branch={ref}"] if ref else []
            _contact(git, remote, "clone", *options, "--", remote.public_url, str(target))
    head = Git(target, deadline).run("rev-parse", "--verify", "HEAD")
    if not head.succeeded:
        raise _failure(remote, "its default branch is empty. Name a branch after a #.")
    return head.output.strip()


def _contact(git: Git, remote: Remote, *arguments: str) -> str:
    configuration = ["core.autocrlf=false"]
    if remote.url != remote.public_url:
        # git logs in with the full address but records only the public one.
        configuration.append(f"url.{remote.url}.insteadOf={remote.public_url}")
    outcome = git.run(*arguments, configuration=configuration, cancellable=True)
    if not outcome.succeeded:
        raise _failure(remote, _cause(remote, outcome.errors))
    return outcome.output


def _resolve(git: Git, remote: Remote) -> str:
    """A branch's or tag's name, a full ref or a full hash. Empty for the default branch."""
    wanted, namespace = remote.ref or remote.anchor, TAGS if remote.is_tag else ""
    first = wanted.partition("/")[0] if remote.ref_may_end_in_folder else wanted
    if _COMMIT.fullmatch(first):
        return first
    if first in ("", "HEAD"):
        return ""
    may_be_commit = re.fullmatch(HASH, first)
    if not (remote.ref_may_end_in_folder or remote.anchor or may_be_commit):
        return namespace + wanted
    listing = _contact(git, remote, "ls-remote", "--heads", "--tags", "--", remote.public_url)
    names: list[str] = re.findall(rf"\t(?:{namespace or HEADS}|{TAGS})(.+)", listing)
    path = f"{wanted}/" if remote.ref_may_end_in_folder else ""
    if leading := [name for name in names if name == wanted or path.startswith(f"{name}/")]:
        return namespace + max(leading, key=len)
    if may_be_commit:
        return _full_hash(git, remote, first)
    if remote.anchor:
        return ""
    raise _failure(remote, _NO_SUCH_REF.format(ref=wanted))


def _full_hash(git: Git, remote: Remote, start: str) -> str:
    """A server gives a commit only by its full hash, so the history is fetched without files."""
    history = git.folder / "history.git"
    options = ("--quiet", "--bare", "--no-local", "--filter=tree:0", "--template=")
    _contact(git, remote, "clone", *options, "--", remote.public_url, str(history))
    commits = Git(git.folder, git.deadline).run(f"--git-dir={history}", "rev-list", "--all").output
    found = [commit for commit in commits.split() if commit.startswith(start.lower())]
    if len(found) != 1:
        several = "several commits start with {ref!r}. Give more of the hash."
        raise _failure(remote, (several if found else _NO_SUCH_COMMIT).format(ref=start))
    return found[0]


def _proxy_exceptions(remote: Remote) -> dict[str, str]:
    """`no_proxy` outranks a proxy in git's settings too, and holds after a rewritten address."""
    listed = os.environ.get("no_proxy", os.environ.get("NO_PROXY", ""))
    hosts = [listed, "localhost", "127.0.0.1", "::1"]
    variables = {}
    with contextlib.suppress(ValueError):
        if is_loopback(host := urlsplit(remote.public_url).hostname):
            hosts.append(str(host))
            variables["GIT_PROXY_COMMAND"] = ""  # the proxy of git:// addresses
    exceptions = listed if listed == "*" else ",".join(filter(None, hosts))
    return variables | {"no_proxy": exceptions, "NO_PROXY": exceptions}


def _ssh_environment(git: Git, remote: Remote) -> dict[str, str]:
    """Put the ssh command that git would choose in batch mode, if it is one that we know."""
    # Naming the remote lets the user's conditional includes apply, as they do in a clone.
    origin = [f"remote.origin.url={remote.public_url}"]
    command = (
        os.environ.get("GIT_SSH_COMMAND")
        or git.run("config", "--get", "core.sshCommand", configuration=origin).output.strip()
        or shlex.quote(os.environ.get("GIT_SSH") or "ssh")
    )
    program = re.match(r"""\s*("[^"]*"|'[^']*'|\S*)""", command)
    name = re.split(r"[/\\]", program[1].strip("\"'"))[-1] if program else ""
    option = _SSH_BATCH_OPTIONS.get(name.lower().removesuffix(".exe"))
    return {"GIT_SSH_COMMAND": f"{command} {option}"} if option else {}


def _cause(remote: Remote, errors: str) -> str:
    for pattern, cause in _CAUSES:
        if re.search(pattern, errors, re.IGNORECASE):
            return cause.format(ref=remote.ref)
    advice = "Run git clone in a terminal to see more."
    # Only git's own lines are quoted. A server's, marked `remote:`, could echo a password.
    stated = re.search(r"^(?:fatal|error): (?!remote error)(.+)", errors, re.MULTILINE)
    if not stated:
        return f"git failed. {advice}"
    reason = re.sub(r"://[^/\s]*@", "://", stated[1]).strip().rstrip(".")
    return f"{reason[:200]}. {advice}"


def _failure(remote: Remote, cause: str) -> CodeloupeError:
    return CodeloupeError(f"Cannot clone {remote.display}: {cause}")


def _delete(folder: Path) -> None:
    # git's objects are read-only, and Windows refuses to delete such files.
    for file in folder.glob(".git/objects/*/*"):
        with contextlib.suppress(OSError):
            file.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)


class _NoListingError(Exception):
    """The folder is not in a work tree that git can read."""


def tracked_files(folder: Path) -> frozenset[str] | None:
    """Return the paths under `folder` that git tracks, or None if git cannot say.

    Checked-out submodules are included. So is a tracked file that was deleted from the disk.
    """
    try:
        return frozenset(_tracked(_work_tree(folder)))
    except (_NoListingError, GitMissingError, OSError):
        return None


def ignored_paths(folder: Path) -> frozenset[str] | None:
    """Return the untracked paths under `folder` that git ignores. A whole folder ends in `/`.

    None if git cannot say, or if it ignores `folder` itself. Submodules and other nested
    repositories follow their own rules.
    """
    try:
        git = _work_tree(folder)
        return None if _is_ignored(git) else frozenset(_ignored(git))
    except (_NoListingError, GitMissingError, OSError):
        return None


def _work_tree(folder: Path) -> Git:
    # No protocol is allowed, so a partial clone cannot fetch through a command of its choosing.
    git = Git(folder.resolve(), time.monotonic() + _LISTING_SECONDS)
    if git.run("rev-parse", "--is-inside-work-tree").output.strip() != "true":
        raise _NoListingError
    return git


def _is_ignored(git: Git) -> bool:
    if (git.folder / ".git").exists():
        return False
    parent = replace(git, folder=git.folder.parent)
    return parent.run("check-ignore", "--quiet", "--no-index", f"./{git.folder.name}").succeeded


def _tracked(git: Git) -> list[str]:
    files, submodules = _index(git)
    for path, nested in _nested_repositories(git, submodules):
        with contextlib.suppress(_NoListingError):
            files += [f"{path}/{file}" for file in _tracked(nested)]
    return files


def _ignored(git: Git) -> list[str]:
    untracked = ("--others", "--exclude-standard")
    # `./` is the folder itself, listed beside its entries when all of them are ignored.
    listed = set(_list_files(git, *untracked, "--ignored", "--directory")) - {"./"}
    paths = [path for path in listed if listed.isdisjoint(_parents(path))]
    # Without --directory, git lists an untracked folder only if it is a repository.
    clones = [path[:-1] for path in _list_files(git, *untracked) if path.endswith("/")]
    for path, nested in _nested_repositories(git, _index(git)[1] + clones):
        with contextlib.suppress(_NoListingError):
            paths += [f"{path}/{ignored}" for ignored in _ignored(nested)]
    return paths


def _parents(path: str) -> Iterator[str]:
    return (path[: slash.end()] for slash in re.finditer(r"/(?=.)", path))


def _index(git: Git) -> tuple[list[str], list[str]]:
    """Return the tracked files, and the submodules."""
    files: list[str] = []
    submodules: list[str] = []
    for entry in _list_files(git, "--stage"):
        (submodules if entry.startswith(_SUBMODULE_MODE) else files).append(entry.split("\t", 1)[1])
    return files, submodules


def _nested_repositories(git: Git, paths: Iterable[str]) -> Iterator[tuple[str, Git]]:
    for path in paths:
        folder = Path(os.path.realpath(git.folder / path))
        # A link in a submodule's place could lead out of the folder, or round in a circle.
        if git.folder in folder.parents and (folder / ".git").exists():
            yield path, replace(git, folder=folder)


def _list_files(git: Git, *options: str) -> list[str]:
    outcome = git.run("ls-files", "-z", *options)
    if not outcome.succeeded:
        raise _NoListingError
    return outcome.output.split("\0")[:-1]

import os
import shutil
import socket
import sys
from pathlib import Path

import pytest

from codeloupe.errors import CodeloupeError, LimitError, StorageError
from codeloupe.ingestion.git import Remote, clone, ignored_paths, parse_remote, tracked_files
from codeloupe.jobs import CancelledError, Job
from tests.support.git_server import commit, git, serve_repositories, write
from tests.support.proxy import mock_proxy

needs_shell = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX shell scripts")
SERVE_OVER_SSH = 'for last; do :; done; [ "$1" = -G ] || exec sh -c "git ${last#git-}"'


@pytest.fixture(autouse=True)
def own_git_configuration(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith("GIT_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "xdg"))


@pytest.fixture
def origin(tmp_path):
    folder = tmp_path / "served" / "team" / "shop"
    commit(folder, {"src/app.py": "first"})
    git(folder, "tag", "--annotate", "--message=One", "v1")
    git(folder, "branch", "fix/login")
    commit(folder, {"src/app.py": "second"})
    return folder


@pytest.fixture
def target(tmp_path):
    return tmp_path / "clones" / "shop"


def cloned_text(location, target):
    clone(parse_remote(location), target, 30)
    return (target / "src" / "app.py").read_text()


def failure(location, target):
    with pytest.raises(CodeloupeError) as caught:
        clone(parse_remote(location), target, 30)
    assert not target.exists()
    return str(caught.value)


def script(file: Path, body: str) -> str:
    write(file.parent, {file.name: f"#!/bin/sh\n{body}\n"})
    file.chmod(0o755)
    return str(file)


def test_a_clone_is_shallow_and_returns_its_commit(origin, target):
    assert clone(parse_remote(origin.as_uri()), target, 30) == git(origin, "rev-parse", "HEAD")
    assert git(target, "rev-list", "--count", "HEAD") == "1"


@pytest.mark.parametrize("ref", ["v1", "fix/login"])
def test_a_branch_or_tag_of_a_bare_repository(origin, target, tmp_path, ref):
    git(tmp_path, "clone", "--bare", str(origin), "shop.git")
    assert cloned_text(f"{tmp_path / 'shop.git'}#{ref}", target) == "first"


def test_each_page_gives_the_version_that_it_shows(origin, tmp_path):
    first, second = git(origin, "rev-parse", "HEAD~", "HEAD").split()
    git(origin, "branch", "both")
    git(origin, "tag", "both", first)
    git(origin, "checkout", "--detach")
    proposed = commit(origin, {"src/app.py": "proposed"})
    git(origin, "update-ref", "refs/pull/7/head", proposed)
    git(origin, "update-ref", "refs/merge-requests/7/head", proposed)
    git(origin, "checkout", "main")
    for copy in ("org/work/_git/shop", "group/sub/issues"):
        git(tmp_path / "served", "clone", "--bare", str(origin), copy)
    git(tmp_path / "served/org/work/_git/shop", "branch", "readme", first)
    pages = {
        "team/shop": second,
        "team/shop#readme": second,
        "team/shop/issues/3": second,
        "team/shop/tree/v1": first,
        "team/shop/tree/fix/login/src": first,
        "team/shop/blob/fix/login/src/app.py#L10": first,
        "team/shop/blob/HEAD/src/app.py": second,
        f"team/shop/commit/{first[:8]}": first,
        "team/shop/pull/7/files": proposed,
        "team/shop/releases/tag/both": first,
        "team/shop/src/fix/login/": first,
        "team/shop/src/tag/both/src": first,
        "team/shop/-/merge_requests/7": proposed,
        "org/work/_git/shop?version=GBboth&path=/src": second,
        "org/work/_git/shop?version=GTboth": first,
        f"org/work/_git/shop?version=GC{first}": first,
        "org/work/_git/shop#readme": first,
        "group/sub/issues": second,
    }
    with serve_repositories(tmp_path / "served") as host:
        cloned = {
            page: clone(parse_remote(f"{host}/{page}"), tmp_path / "clones" / str(number), 60)
            for number, page in enumerate(pages)
        }
    assert cloned == pages


@pytest.mark.parametrize("named_in", ["environment", "settings"])
def test_only_a_remote_host_is_reached_through_a_proxy(
    origin, target, tmp_path, monkeypatch, named_in
):
    with mock_proxy() as proxy, serve_repositories(tmp_path / "served") as host:
        if named_in == "settings":
            git(tmp_path, "config", "--global", "http.proxy", proxy.url)
        else:
            monkeypatch.setenv("http_proxy", proxy.url)
        failure("http://forge.invalid/team/shop", target)
        assert cloned_text(f"http://{host}/team/shop", target) == "second"
    assert {request.split("/")[2] for request in proxy.requests} == {"forge.invalid"}


@pytest.mark.parametrize("form", ["#{}", "/tree/{}", "/tree/{}/src"])
def test_an_older_commit_by_its_hash(origin, target, tmp_path, form):
    commit(origin, {"src/app.py": "third"})
    wanted = git(origin, "rev-parse", "HEAD~")
    with serve_repositories(tmp_path / "served", "ann:s3cret") as host:
        address = f"http://ann:s3cret@{host}/team/shop{form.format(wanted)}"
        assert clone(parse_remote(address), target, 30) == wanted
    assert (target / "src/app.py").read_text() == "second"
    assert b"s3cret" not in (target / ".git/FETCH_HEAD").read_bytes()


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("team/absent", "was not found"),
        ("team/shop#v9", "no branch or tag 'v9'"),
        ("team/shop#v1/typo", "no branch or tag 'v1/typo'"),
        ("team/shop/tree/v9/src", "no branch or tag 'v9/src'"),
        ("team/shop#--no-checkout", "no branch or tag '--no-checkout'"),
        ("team/shop#" + "a" * 40, "no commit 'aaaa"),
        ("team/shop/commit/abcdef0", "no commit 'abcdef0'"),
        ("team/shop/releases/tag/main", "no branch or tag 'main'"),
        ("team/shop/pull-requests/8", "does not serve that pull request"),
        ("team/shop/compare/v1...main", "compares two versions"),
        ("empty", "default branch is empty"),
    ],
)
def test_failures_name_their_cause(origin, target, tmp_path, path, cause):
    git(tmp_path / "served", "init", "--bare", "empty")
    with serve_repositories(tmp_path / "served") as host:
        assert cause in failure(f"http://{host}/{path}", target)


def test_credentials_in_the_address_work_and_are_not_kept(origin, target, tmp_path):
    with serve_repositories(tmp_path / "served", "ann:s3cret/=") as host:
        assert cloned_text(f"http://ann:s3cret/=@{host}/team/shop", target) == "second"
    files = [file for file in target.rglob("*") if file.is_file()]
    assert not [file for file in files if b"s3cret" in file.read_bytes()]


def test_the_users_credential_helper_is_used(origin, target, tmp_path):
    helper = "!f() { echo username=ann; echo password=s3cret; }; f"
    git(tmp_path, "config", "--global", "credential.helper", helper)
    with serve_repositories(tmp_path / "served", "ann:s3cret") as host:
        assert cloned_text(f"http://{host}/team/shop", target) == "second"


@needs_shell
@pytest.mark.parametrize("login", ["", "wr0ng@", "ann:wr0ng@"])
def test_a_refused_login_asks_nobody(origin, target, tmp_path, monkeypatch, login):
    askpass = script(tmp_path / "askpass", f"touch '{tmp_path}/asked'")
    monkeypatch.setenv("GIT_ASKPASS", askpass)
    monkeypatch.setenv("SSH_ASKPASS", askpass)
    git(tmp_path, "config", "--global", "core.askPass", askpass)
    with serve_repositories(tmp_path / "served", "ann:s3cret") as host:
        message = failure(f"http://{login}{host}/team/shop", target)
    assert "authentication failed" in message
    assert "wr0ng" not in message
    assert not (tmp_path / "asked").exists()


def test_a_refused_connection(target):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        message = failure(f"http://ann:s3cret@127.0.0.1:{closed.getsockname()[1]}/shop", target)
    assert "cannot be reached" in message
    assert "s3cret" not in message


def test_the_time_limit_ends_every_process(target):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        remote = parse_remote(f"http://127.0.0.1:{silent.getsockname()[1]}/shop")
        with pytest.raises(LimitError, match="CODELOUPE_CLONE_SECONDS"):
            clone(remote, target, 1.5)
        # git's HTTP helper, a grandchild, holds this connection for as long as it lives.
        silent.settimeout(10)
        with silent.accept()[0] as connection, connection.makefile("rb") as request:
            connection.settimeout(10)
            assert request.read().startswith(b"GET /shop/info/refs")
    assert not target.exists()


def test_cancelling_ends_a_clone_that_hangs(target):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        remote = parse_remote(f"http://127.0.0.1:{silent.getsockname()[1]}/shop")
        job = Job(lambda _: clone(remote, target, 600), None).start()
        silent.settimeout(30)
        with silent.accept()[0]:
            job.cancel()
            assert job.wait(30)
    assert isinstance(job.error, CancelledError)
    assert not target.exists()


@needs_shell
@pytest.mark.parametrize("choice", ["PATH", "GIT_SSH", "GIT_SSH_COMMAND", "config", "include"])
def test_the_users_ssh_runs_in_batch_mode(origin, target, tmp_path, monkeypatch, choice):
    ssh = script(tmp_path / "bin" / "ssh", f"echo \"$@\" > '{tmp_path}/called'; {SERVE_OVER_SSH}")
    if choice == "config":
        git(tmp_path, "config", "--global", "core.sshCommand", ssh)
    elif choice == "include":
        git(tmp_path, "config", "--file", "work", "core.sshCommand", ssh)
        condition = "includeIf.hasconfig:remote.*.url:git@forge.invalid:/**.path"
        git(tmp_path, "config", "--global", condition, str(tmp_path / "work"))
    elif choice != "PATH":
        monkeypatch.setenv(choice, ssh)
    # The real ssh is never in reach, even if the user's choice were passed over.
    script(tmp_path / "other" / "ssh", "exit 1")
    first = tmp_path / ("bin" if choice == "PATH" else "other")
    monkeypatch.setenv("PATH", str(first), prepend=os.pathsep)

    assert cloned_text(f"git@forge.invalid:{origin}", target) == "second"
    assert "BatchMode=yes" in (tmp_path / "called").read_text()


@needs_shell
@pytest.mark.parametrize(
    ("complaint", "cause"),
    [
        ("Host key verification failed.", "does not trust this host"),
        ("git@forge.invalid: Permission denied (publickey).", "ssh-add"),
        ("ssh: Could not resolve hostname forge.invalid", "cannot be reached"),
        ("ERROR: Repository not found.", "was not found"),
        ("something new", "Could not read from remote repository"),
    ],
)
def test_ssh_failures(target, tmp_path, monkeypatch, complaint, cause):
    script(tmp_path / "bin" / "ssh", f"echo '{complaint}' >&2; exit 255")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    assert cause in failure("ssh://git@forge.invalid/shop", target)


@pytest.mark.parametrize("url", ["ext::true", "--version", "ssh://-V/shop", "file:///a\0b"])
def test_an_address_is_never_a_command_or_an_option(target, url):
    with pytest.raises(CodeloupeError, match="not a git address"):
        clone(Remote(url, None, url, "shop"), target, 30)


@needs_shell
@pytest.mark.parametrize("by_hash", [False, True])
def test_a_clone_runs_no_hook_or_filter_and_fetches_no_submodule(origin, target, tmp_path, by_hash):
    commit(tmp_path / "library", {"lib.py": ""})
    git(origin, "-c", "protocol.file.allow=always", "submodule", "add", str(tmp_path / "library"))
    commit(origin, {".gitattributes": "*.py filter=lfs"})
    hook = script(tmp_path / "hooks" / "post-checkout", f"touch '{tmp_path}/ran'")
    git(tmp_path, "config", "--global", "core.hooksPath", str(tmp_path / "hooks"))
    git(tmp_path, "config", "--global", "filter.lfs.smudge", hook)
    git(tmp_path, "config", "--global", "submodule.recurse", "true")

    ref = f"#{git(origin, 'rev-parse', 'HEAD')}" if by_hash else ""
    assert cloned_text(origin.as_uri() + ref, target) == "second"
    assert not (tmp_path / "ran").exists()
    assert tracked_files(target) == {".gitattributes", ".gitmodules", "src/app.py"}


def test_an_existing_folder_is_left_alone(origin, target):
    write(target, {"mine.txt": "kept"})
    with pytest.raises(StorageError):
        clone(parse_remote(origin.as_uri()), target, 30)
    assert (target / "mine.txt").exists()


def test_without_git(origin, target, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    assert "git is not installed" in failure(origin.as_uri(), target)
    assert tracked_files(origin) is None
    assert ignored_paths(origin) is None


def test_tracked_files_are_relative_to_the_folder(origin, monkeypatch, tmp_path):
    commit(origin, {"src/données x.py": "", "README": ""})
    write(origin, {"src/untracked.py": ""})
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    assert tracked_files(origin / "src") == {"app.py", "données x.py"}


def test_only_a_work_tree_has_listings(origin, tmp_path):
    for folder in (tmp_path, tmp_path / "absent", origin / ".git"):
        assert tracked_files(folder) is None
        assert ignored_paths(folder) is None


def test_nested_repositories_follow_their_own_rules(origin):
    for name in ("submodule", "clone"):
        commit(origin / name, {".gitignore": "out/", "lib.py": ""})
        write(origin / name, {"out/lib.js": ""})
    git(origin, "add", "submodule")

    assert tracked_files(origin) == {"src/app.py", "submodule/.gitignore", "submodule/lib.py"}
    assert ignored_paths(origin) == {"submodule/out/", "clone/out/"}


@needs_shell
def test_a_link_in_place_of_a_submodule_is_not_followed(origin):
    commit(origin / "submodule", {"lib.py": ""})
    git(origin, "add", "submodule")
    shutil.rmtree(origin / "submodule")
    (origin / "submodule").symlink_to(origin)
    assert tracked_files(origin) == {"src/app.py"}


def test_ignored_paths_come_from_every_kind_of_rule(origin, tmp_path):
    commit(origin, {".gitignore": "*.log\nbuild/", "src/.gitignore": "*.tmp", "src/kept.log": ""})
    write(origin, {".git/info/exclude": "private.py"})
    write(tmp_path, {"xdg/git/ignore": "*.swp"})
    ignored = ["a.log", "b.tmp", "private.py", "c.swp", "new/d.log"]
    others = ["build/deep/e.py", "logs/f.log", "new/g.py"]
    write(origin / "src", dict.fromkeys(ignored + others, ""))

    assert ignored_paths(origin / "src") == {*ignored, "build/", "logs/"}
    assert ignored_paths(origin / "src" / "new") == {"d.log"}
    assert ignored_paths(origin / "src" / "logs") == {"f.log"}
    assert ignored_paths(origin / "src" / "build") is None
    assert ignored_paths(origin / "src" / "build" / "deep") is None


def test_a_folder_is_not_ignored_by_a_rule_for_its_files(origin):
    write(origin, {".gitignore": "*\n!*/\n!*.py", "src/notes.txt": "", "src/new.py": ""})
    assert ignored_paths(origin / "src") == {"notes.txt"}


@needs_shell
def test_listings_run_nothing_from_the_repositorys_configuration(origin, tmp_path):
    command = script(tmp_path / "monitor", f"touch '{tmp_path}/ran'")
    write(origin, {".gitattributes": "* filter=own", "src/app.py": "edited"})
    for key in ("core.fsmonitor", "filter.own.clean", "core.pager"):
        git(origin, "config", key, command)

    assert tracked_files(origin) == {"src/app.py"}
    assert ignored_paths(origin) == frozenset()
    assert not (tmp_path / "ran").exists()

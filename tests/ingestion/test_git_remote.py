import pytest

from codeloupe.errors import CodeloupeError
from codeloupe.ingestion.git import parse_remote
from tests.support.git_server import commit, git

SITE = "https://forge.example"


@pytest.mark.parametrize(
    ("location", "url", "ref"),
    [
        (f"  {SITE}/team/shop/ ", f"{SITE}/team/shop", None),
        (f"{SITE}/team/shop.git#v1.2", f"{SITE}/team/shop.git", "v1.2"),
        (f"{SITE}/team/shop#@scope/pkg@1", f"{SITE}/team/shop", "@scope/pkg@1"),
        (f"{SITE}/team/shop?tab=readme-ov-file#install", f"{SITE}/team/shop", None),
        (f"{SITE}/team/shop/tree/v1.2", f"{SITE}/team/shop", "v1.2"),
        (f"{SITE}/team/shop/tree/fix/login", f"{SITE}/team/shop", "fix/login"),
        (f"{SITE}/a/b/shop/-/tree/dev?ref_type=heads", f"{SITE}/a/b/shop", "dev"),
        (f"{SITE}/a/b/tree/shop.git", f"{SITE}/a/b/tree/shop.git", None),
        ("HTTP://forge.example:8080/shop", "http://forge.example:8080/shop", None),
        ("ssh://git@forge.example:22/shop.git#dev", "ssh://git@forge.example:22/shop.git", "dev"),
        ("git@forge.example:team/shop.git#dev", "git@forge.example:team/shop.git", "dev"),
        ("forge.example:team/shop", "forge.example:team/shop", None),
        ("work:team/shop.git", "work:team/shop.git", None),
        ("git://forge.example/shop", "git://forge.example/shop", None),
        ("file:///srv/a@b/shop/.git", "file:///srv/a@b/shop/.git", None),
    ],
)
def test_an_address_is_understood_and_survives_being_stored(location, url, ref):
    remote = parse_remote(location)
    assert (remote.url, remote.ref, remote.name) == (url, ref, "shop")
    assert parse_remote(remote.display) == remote


HUB, AZURE = "https://github.com/team/shop", "https://dev.azure.com/org/My%20Work/_git/shop"
SHA = "0123abc" * 5 + "def45"


@pytest.mark.parametrize(
    ("pasted", "stored"),
    [
        ("github.com/team/shop", HUB),
        (" www.github.com/team/shop/ ", HUB),
        ("<https://WWW.GitHub.com/team/shop>", HUB),
        ("github.com/team/shop.git#dev", f"{HUB}.git#dev"),
        ("forge.example:8443/team/shop", "https://forge.example:8443/team/shop"),
        ("localhost:3000/team/shop", "http://localhost:3000/team/shop"),
        (f"{HUB}/issues/12#issuecomment-3", HUB),
        (f"{HUB}/anything/else?q=1", HUB),
        (f"{HUB}?ref=newsletter&tab=readme-ov-file#usage", HUB),
        (f"{HUB}/blob/main/a.py?plain=1#L10-L12", f"{HUB}/blob/main/a.py"),
        (f"{HUB}/tree/readme", f"{HUB}#refs/heads/readme"),
        (f"{HUB}/pull/7/files#diff-1", f"{HUB}#refs/pull/7/head"),
        (f"{HUB}/pull/7/commits/{SHA}", f"{HUB}#{SHA}"),
        (f"{HUB}/commit/{SHA}.patch", f"{HUB}#{SHA}"),
        (f"{HUB}/releases/tag/pkg%2Fv1.2", f"{HUB}#refs/tags/pkg/v1.2"),
        (f"{HUB}/releases/download/v1/shop.whl", f"{HUB}#refs/tags/v1"),
        (f"{HUB}/archive/v1.2.tar.gz", f"{HUB}#v1.2"),
        ("https://raw.githubusercontent.com/team/shop/dev/a.py", f"{HUB}/raw/dev/a.py"),
        ("gitlab.com/a/b/src/shop", "https://gitlab.com/a/b/src/shop"),
        (f"{SITE}/a/b/shop/-/issues/3", f"{SITE}/a/b/shop"),
        (f"{SITE}/a/shop/-/merge_requests/3/diffs", f"{SITE}/a/shop#refs/merge-requests/3/head"),
        (f"{SITE}/a/shop/-/releases/v1", f"{SITE}/a/shop#refs/tags/v1"),
        ("bitbucket.org/team/shop/src/main/", "https://bitbucket.org/team/shop#main"),
        (f"{SITE}/projects/A/repos/shop/browse?at=dev", f"{SITE}/scm/a/shop.git#dev"),
        (f"{AZURE}?path=/a.py&version=GBfix%2Flogin&line=3", f"{AZURE}#fix/login"),
        (f"{AZURE}?version=GTv1+2", f"{AZURE}#refs/tags/v1+2"),
        (f"{AZURE}/pullrequest/7?_a=files", f"{AZURE}#refs/pull/7/merge"),
        (f"{AZURE.replace('%20', ' ')}?path=/src", AZURE),
        (f"$ git clone --depth 1 {HUB}.git my-copy && cd my-copy", f"{HUB}.git"),
        (f"git clone -b 'fix/login' --single-branch {HUB}", f"{HUB}#fix/login"),
        ("git clone git@forge.example:a/shop --branch=dev", "git@forge.example:a/shop#dev"),
        ("gh repo clone team/shop", HUB),
    ],
)
def test_a_pasted_address_is_stored_in_a_form_that_means_the_same(pasted, stored):
    remote = parse_remote(pasted)
    assert (remote.display, remote.name) == (stored, "shop")
    assert parse_remote(stored) == remote


def test_a_local_folder_comes_before_an_address_with_no_scheme(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("github.com/team/shop", "my.app"):
        (tmp_path / folder).mkdir(parents=True)
    assert parse_remote("github.com/team/shop") is None
    assert parse_remote("my.app/src/mistyped") is None
    assert parse_remote("github.com/team/other").name == "other"


def test_a_pasted_command_that_changes_the_branch_is_refused():
    with pytest.raises(CodeloupeError, match="#branch"):
        parse_remote(f"git clone {HUB} && cd shop && git checkout dev")


@pytest.mark.parametrize(
    "location",
    [
        "",
        "team/shop",
        "v1.2/src/shop",
        "git clone",
        "shop",
        "./shop.git",
        "notes: draft.txt",
        "report.v2:final.pdf",
        r"C:\code\shop.git",
        "C:/code/shop.git",
        r"\\server\share\shop",
        "ext::helper shop.git",
        "ext::shop.git",
        "ftp://forge.example/shop.git",
        "--upload-pack=x@host:shop.git",
        "~nobody-by-this-name/shop",
        "nul\0byte",
        pytest.param("x" * 5000, id="too long for a path"),
    ],
)
def test_other_locations_are_not_remotes(location):
    assert parse_remote(location) is None


@pytest.mark.parametrize(
    "login", ["s3cret", "ann:s3cret", "ann@corp:s3cret", "ann:s3cret/x", "ann:x#s3cret"]
)
@pytest.mark.parametrize("page", ["#dev", "/tree/dev/src", "/issues"])
def test_credentials_are_only_in_the_url(login, page):
    remote = parse_remote(f"https://{login}@forge.example/team/shop{page}")
    assert "s3cret" in remote.url
    assert remote.display == f"{SITE}/team/shop{page}"
    assert remote.public_url == f"{SITE}/team/shop"
    assert "s3cret" not in repr(remote)


def test_ssh_keeps_its_user_but_no_password():
    remote = parse_remote("ssh://git:s3cret@forge.example/shop")
    assert remote.display == "ssh://git@forge.example/shop"


def test_a_bare_repository_is_a_remote_and_a_work_tree_is_not(tmp_path, monkeypatch):
    commit(tmp_path / "work", {"a.py": ""})
    git(tmp_path, "init", "--bare", "c#/shop.git")
    monkeypatch.chdir(tmp_path)

    remote = parse_remote("c#/shop.git#dev")

    assert (remote.url, remote.ref) == (str(tmp_path / "c#" / "shop.git"), "dev")
    assert parse_remote(remote.display) == remote
    assert parse_remote("c#/shop.git").ref is None
    assert parse_remote("work") is None

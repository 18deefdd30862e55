import pytest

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


@pytest.mark.parametrize(
    "location",
    [
        "",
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
@pytest.mark.parametrize("page", ["#dev", "/tree/dev/src"])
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

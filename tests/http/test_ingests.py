import pytest

from tests.support.files import write
from tests.support.git_server import commit, git, serve_repositories

FILES = {"a.py": "def rent():\n    return 1\n", ".env": "A=1"}


def test_a_url_is_cloned_and_its_credentials_are_neither_shown_nor_stored(api, app, tmp_path):
    commit(tmp_path / "rentals", FILES)
    with serve_repositories(tmp_path, login="ann:hunter2") as host:
        started = api.post("/ingest", json={"url": f"http://ann:hunter2@{host}/rentals"})
        assert started.json()["status"] == "processing"
        ready = api.finished("/ingest", started)
        failed = api.ingest(f"http://ann:hunter2@{host}/missing")
        mistyped = api.post("/ingest", json={"url": f"htp://ann:hunter2@{host}/rentals"})

    assert (ready["status"], ready["repo_id"], ready["files_parsed"]) == ("ready", "rentals", 1)
    assert ready["report"]["skipped"][0]["path"] == ".env"
    assert (failed["status"], failed["report"]) == ("failed", None)
    assert "not found" in failed["error"]
    assert "hunter2" not in f"{ready}{failed}{mistyped.text}{api.get('/sources').text}"
    api.get("/impact/rentals?symbol_name=rent").raise_for_status()  # the last file is written
    kept = [file for file in (app.log, *app.home.rglob("*")) if file.is_file()]
    assert [file for file in kept if b"hunter2" in file.read_bytes()] == []


def test_local_sources_are_read_only_under_the_allowed_folders(api, app, tmp_path):
    outside = tmp_path / "private"
    commit(outside, FILES)
    git(tmp_path, "clone", "--bare", "private", "bare.git")
    sibling = write(app.allowed.with_name("allowed-not"), FILES)
    (app.allowed / "link").symlink_to(outside)
    (app.allowed / "link.py").symlink_to(outside / "a.py")
    (app.allowed / "guess.git").symlink_to(tmp_path / "bare.git")
    refused = [
        outside,
        tmp_path / "missing",
        tmp_path / "bare.git",
        sibling,
        app.allowed / "link",
        app.allowed / "link.py",
        f"{outside}#main",
        f"{app.allowed}/link#main",
        f"{app.allowed}/../allowed-not",
        f"{app.allowed}/\0",
        "shop",
        outside.as_uri(),
        outside.as_uri().replace("file://", "FILE://localhost"),
        f"file:{tmp_path}/bare.git",
        f"{app.allowed.as_uri()}/%2e%2e/allowed-not",
        f"{app.allowed.as_uri()}/guess",
    ]
    replies = {str(url): api.post("/ingest", json={"url": str(url)}) for url in refused}
    assert [url for url, reply in replies.items() if reply.status_code != 403] == []
    assert len({reply.text for reply in replies.values()}) == 1  # none tells what exists

    commit(app.allowed / "my tools", FILES)
    assert api.ingest((app.allowed / "my tools").as_uri())["status"] == "ready"
    assert api.post("/ingest", json={"url": f"{app.allowed}/missing"}).status_code == 404


def test_no_folder_is_allowed_by_default(own_api, project):
    reply = own_api().post("/ingest", json={"url": str(project)})
    assert (reply.status_code, "CODELOUPE_API_FOLDERS" in reply.text) == (403, True)


@pytest.mark.parametrize(
    "url", ["--upload-pack=touch {mark}", "ext::touch {mark}", "{repo}#--upload-pack=touch {mark}"]
)
def test_a_url_is_never_an_option_or_a_command(api, app, tmp_path, url):
    mark, repo = tmp_path / "mark", app.allowed / tmp_path.name
    commit(repo, FILES)
    reply = api.post("/ingest", json={"url": url.format(mark=mark, repo=repo.as_uri())})
    assert reply.status_code == 403 or api.finished("/ingest", reply)["status"] == "failed"
    assert not mark.exists()


def test_a_name_in_use_is_not_given_to_another_source(api, app):
    reply = api.post("/ingest", json={"url": str(app.allowed / "spec"), "name": "shop"})
    assert (reply.status_code, "already holds" in reply.text) == (400, True)


def test_a_name_moves_or_is_replaced_only_when_the_caller_says_so(api, app):
    first, second, third = (write(app.allowed / f"place{n}", FILES) for n in range(3))
    api.ingest(first, name="placed")
    api.post("/plans", json={"request": "Raise the rent.", "repo_id": "placed"}).raise_for_status()

    def plans():
        return [plan for plan in api.get("/plans").json() if plan["source"] == "placed"]

    assert api.ingest(second, name="placed", moved=True)["report"]["unchanged"] == ["a.py"]
    assert len(plans()) == 1
    assert api.ingest(third, name="placed", replace=True)["report"]["indexed"] == ["a.py"]
    assert plans() == []

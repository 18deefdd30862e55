import json

import pytest

from codeloupe.errors import CodeloupeError, NotFoundError
from codeloupe.interfaces import schemas
from codeloupe.interfaces.plain_text import TextRenderer
from tests.support.git_server import git, serve_repositories, write

FEE = "def late_fee(days):\n    capped = min(days, 30)\n    return capped * {}\n"
WAIVE = "\n\ndef waive_fee(member):\n    return member.is_staff\n"
TAX = "\n\ndef tax(amount):\n    rate = 0.2\n    return amount * rate\n"
STEPS = [
    ("Ann", "Charge for late returns", {"fees.py": FEE.format(5) + TAX}),
    ("Zoë", "Be kind to staff", {"fees.py": FEE.format(5) + TAX + WAIVE, ".env": "KEY=hunter_two"}),
    ("Ann", "Raise the price\n\nThe board asked.", {"fees.py": FEE.format(7) + TAX + WAIVE}),
    ("Bob", "Move billing", {"fees.py": None, "billing/façade.py": FEE.format(7) + TAX + WAIVE}),
    (
        "Zoë",
        "Treat all alike\n\nAuditors objected.",
        {"billing/façade.py": FEE.format(7) + TAX, "NEWS.md": "No waive_fee."},
    ),
    ("Bob", "Write the notes", {"CHANGELOG.md": "`waive_fee` is gone.\n"}),
]


def commit(folder, author, message, files):
    for path, text in files.items():
        (folder / path).unlink() if text is None else write(folder, {path: text})
    git(folder, "add", "--all", "--force")
    git(folder, "commit", f"--author={author} <a@example.invalid>", "--message", message)


@pytest.fixture
def repository(project):
    git(project, "init", "--initial-branch=main")
    for step in STEPS:
        commit(project, *step)
    return project


def subjects(history):
    return [each.subject for each in history.commits]


def test_a_file_and_a_definition_are_followed_through_a_rename(bench, repository):
    bench.ingest(repository, "shop")
    file = bench.history.of("shop", "billing/façade.py")
    assert subjects(file) == [message.split("\n")[0] for _, message, _ in STEPS[4::-1]]
    assert (file.authors, file.coverage) == ((("Ann", 2), ("Zoë", 2), ("Bob", 1)), "whole")
    assert "(fees.py became billing/façade.py)" in TextRenderer().history(file, 5)
    fee = bench.history.of("shop", "late_fee")
    assert subjects(fee) == ["Raise the price", "Charge for late returns"]
    assert fee.commits[0].hash == git(repository, "rev-parse", "HEAD~3")
    shown = json.loads(schemas.as_json(schemas.CommitHistory, fee))
    assert (shown["commits"][0]["body"], shown["symbol"]["name"]) == (
        "The board asked.",
        "late_fee",
    )
    assert subjects(bench.history.of("shop", "billing")) == ["Treat all alike", "Move billing"]
    assert subjects(bench.history.of("shop", "fees.py"))[0] == "Move billing"
    with pytest.raises(NotFoundError, match="search the history"):
        bench.history.of("shop", "waive_fee")
    with pytest.raises(CodeloupeError, match="relative"):
        bench.history.of("shop", "../other")


def test_uncommitted_edits_do_not_shift_a_definition_onto_other_lines(bench, repository):
    new = "def refund(order):\n    order.undo()\n\n\n"
    write(repository, {"billing/façade.py": new + FEE.format(9) + TAX})
    bench.ingest(repository / "billing", "shop")
    tax, fee, refund = (bench.history.of("shop", name) for name in ("tax", "late_fee", "refund"))
    assert (subjects(tax), tax.notices) == (["Charge for late returns"], ())
    assert subjects(fee)[0] == "Raise the price"
    assert "uncommitted" in fee.notices[0]
    assert (refund.commits, refund.coverage) == ((), "none")
    assert len(bench.history.of("shop").commits) == 2


def test_a_search_finds_the_commit_whose_message_does_not_name_what_it_removed(bench, repository):
    bench.ingest(repository, "shop")

    def first(query):
        hit = bench.history.search("shop", query).hits[0]
        return hit.commit.subject, [(name.event, name.paths) for name in hit.names]

    removal = "Treat all alike", [("removed", ("billing/façade.py",))]
    assert first("Why was waive_fee removed?") == removal
    assert first("Who added `waive_fee`?") == ("Be kind to staff", [("introduced", ("fees.py",))])
    assert first("What did the auditors object to?") == ("Treat all alike", [])
    assert first(git(repository, "rev-parse", "--short", "HEAD~2"))[0] == "Move billing"
    for query in ("Why was Kafka removed?", "hunter_two", "`--output=x`"):
        assert bench.history.search("shop", query).hits == ()


def test_a_git_url_has_history_once_it_is_fetched(bench, repository, home):
    with serve_repositories(repository.parent) as address:
        bench.ingest(f"http://{address}/project", "shop")
        commit(repository, "Bob", "Add a desk", {"desk.py": "def lend(): pass\n"})
        assert bench.history.of("shop", "late_fee").coverage == "not fetched"
        assert bench.overview("shop").history_note.startswith("No history yet")
        bench.history.fetch("shop")
        assert subjects(bench.history.of("shop"))[0] == "Write the notes"
        assert subjects(bench.history.of("shop", "late_fee"))[0] == "Raise the price"
        assert bench.history.search("shop", "waive_fee removed").hits[0].names[0].event == "removed"
        assert bench.overview("shop").history_note == "History is from 6 commits."
        bench.ingest(f"http://{address}/project", "shop")
        assert bench.history.search("shop", "desk").coverage == "not fetched"
        bench.history.fetch("shop")
    assert subjects(bench.history.of("shop", "lend")) == ["Add a desk"]
    bench.remove("shop")
    assert not list(home.rglob("history.git"))


def test_a_shallow_clone_and_a_plain_folder_say_what_they_lack(bench, repository, tmp_path):
    git(tmp_path, "clone", "--depth=3", repository.as_uri(), "outer/shallow")
    bench.ingest(tmp_path / "outer")
    history = bench.history.of("outer", "shallow/billing/façade.py")
    assert (subjects(history), history.coverage) == (["Treat all alike"], "partial")
    assert history.commits[0].files[0].path == "shallow/billing/façade.py"
    assert "shallow" in history.notices[0]
    assert bench.history.of("outer").coverage == "none"
    with pytest.raises(CodeloupeError, match="nothing to fetch"):
        bench.history.fetch("outer")


def test_no_configured_program_runs_and_no_secret_is_shown(bench, repository, tmp_path):
    commit(repository, "Ann", "Use password=Xk29vLq8Zp41 for now", {".gitattributes": "* diff=x\n"})
    for key in ("diff.x.textconv", "diff.x.command", "diff.external"):
        git(repository, "config", key, f"touch {tmp_path}/ran; cat")
    bench.ingest(repository, "shop")
    assert "Xk29" not in bench.history.of("shop").commits[0].subject
    assert bench.history.of("shop", "late_fee").commits
    assert bench.history.search("shop", "waive_fee").hits
    assert not (tmp_path / "ran").exists()

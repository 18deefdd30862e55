import json
import shutil
import signal

import pytest

from tests.planning.support import draft, steps
from tests.support.chat_server import Failure
from tests.support.files import pdf, write
from tests.support.shop import CODE, FALSE, MET, QUESTION, TRUE, UNMET, ingest_shop

DIFF = (
    b"--- a/billing/fees.py\n+++ b/billing/fees.py\n@@ -8 +8 @@\n"
    b"-    return days * DAILY_FEE\n+    return days\n"
)


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("indexed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODELOUPE_EMBEDDINGS", "false")
        ingest_shop(folder / "home", folder)
    return folder


@pytest.fixture
def shop(indexed, home, monkeypatch):
    """The shop is indexed, and is the working folder."""
    shutil.copytree(indexed / "home", home)
    monkeypatch.chdir(indexed / "shop")
    return indexed / "shop"


def test_ingest_reports_as_json_and_doctor_sees_later_changes(run, project):
    write(project, {**CODE, ".env": "A=1"})
    report = run("ingest", project, "--name", "tools", "--json").json
    assert (report["source"], len(report["indexed"])) == ("tools", len(CODE))
    assert [skipped["path"] for skipped in report["skipped"]] == [".env"]
    assert [source["name"] for source in run("sources", "--json").json] == ["tools"]

    write(project, {"new.py": "x = 1\n"})
    checked = run("doctor")
    assert checked.code == 0
    assert "warning  source tools: 1 file changed" in checked.out


def test_a_password_is_asked_for_and_never_an_argument(run, project, monkeypatch):
    write(project, {"terms.pdf": pdf("Deposits are refunded.", password="sesame")})
    monkeypatch.setattr("typer.prompt", lambda *_, **__: "sesame")
    assert run("ingest", project, "--ask-password", "--json").json["indexed"] == ["terms.pdf"]


def test_remove_needs_a_yes(run, shop):
    refused = run("remove", "spec")
    assert (refused.code, "--yes" in refused.err) == (2, True)
    assert "  - its index of 1 file\n" in refused.err
    assert run("remove", "spec", "--yes", "--json").json == {"removed": "spec"}
    assert run("sources").out.startswith("shop: searchable, 4 files")
    assert "spec" not in [source["name"] for source in run("sources", "--json").json]


def test_a_name_in_use_needs_moved_or_replace(run, shop, project, tmp_path):
    ingest = ("ingest", write(project, {"a.py": "a = 1"}), "--name", "shop")
    run("plan", "Raise the late fee", "-s", "shop")
    refused = run(*ingest)
    assert (refused.code, "--moved" in refused.err, "--replace" in refused.err) == (2, True, True)
    assert "shop now holds" in run(*ingest, "--moved").err

    ingest = ("ingest", write(tmp_path / "other", {"b.py": "b = 1"}), "--name", "shop", "--replace")
    asked = run(*ingest)
    assert (asked.code, "  - 1 plan" in asked.err) == (2, True)
    assert run(*ingest, "--yes").code == 0
    assert "plan" not in run("remove", "shop").err


def test_a_place_can_be_opened_from_the_working_folder(run, shop, monkeypatch, tmp_path):
    assert run("search", "late_fee", "-k", 1).out.startswith("billing/fees.py:1-8 ")
    monkeypatch.chdir(shop.parent)
    assert run("search", "late_fee", "-k", 1).out.startswith("shop/billing/fees.py:1-8 ")
    monkeypatch.chdir(tmp_path)
    assert run("search", "late_fee", "-k", 1).out.startswith(f"{shop}/billing/fees.py:1-8 ")
    assert run("search", "late_fee", "--json").json[0]["path"] == "billing/fees.py"
    assert f"{shop}/billing/fees.py:6-8" in run("ask", QUESTION, "-s", "shop").err


def test_finding_nothing_is_exit_code_1_with_valid_json(run, shop):
    nothing = run("search", "zeppelin", "--json")
    assert (nothing.code, nothing.json) == (1, [])
    declined = run("ask", "How do zeppelins moor?", "--json")
    assert (declined.code, declined.json["status"]) == (1, "declined")
    assert run("requirements", "shop").code == 1
    assert run("trace", "shop").code == 1


def test_ask_reads_stdin_and_cites(run, shop):
    answer = run("ask", "-", "-s", "shop", "--json", stdin=QUESTION.encode())
    assert (answer.code, answer.json["citations"][0]["label"]) == (0, "billing/fees.py:6-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_verify_reads_a_file_however_it_was_saved(run, shop, tmp_path, encoding):
    write(tmp_path, {"notes.md": f"# Café notes\r\n\r\n{TRUE}\r\n".encode(encoding)})
    checked = run("verify", tmp_path / "notes.md", "--json")
    assert (checked.code, checked.json["sentences"][0]["text"]) == (0, "Café notes")


def test_verify_fails_on_any_unsupported_sentence_or_on_a_threshold(run, shop):
    mixed = ("verify", "--text", f"{TRUE}\n\n{FALSE}")
    assert "1 supported, 1 unsupported" in run(*mixed).out
    assert run(*mixed).code == 1
    assert run(*mixed, "--fail-under", 0.5).code == 0
    assert run(*mixed, "--fail-under", 0.6)[::2] == (1, "Confidence is 0.5, under 0.6.\n")
    assert run("verify", "-", stdin=b"").code == 1


def test_impact_of_a_symbol_and_of_a_diff(run, shop):
    assert "desk/returns.py:8 take_back, depth 1" in run("impact", "late_fee").out
    changed = run("impact", "--diff", "-", "--json", stdin=DIFF).json
    assert changed["symbols"] == ["billing/fees.py::late_fee"]
    assert [test["id"] for test in changed["tests"]] == ["tests/test_returns.py::test_take_back"]


def test_map_drills_and_exports(run, shop):
    assert "Shop lends tools" in run("map", "shop").out
    components = run("map", "shop", "--json").json["components"]
    billing = next(c["id"] for c in components if "billing/fees.py" in c["files"])
    assert "late_fee" in run("map", "shop", billing).out
    assert run("map", "shop", billing, "--json").json["breadcrumbs"] == [billing]
    assert run("map", "shop", "--format", "mermaid").out.startswith("flowchart")
    assert run("map", "shop", "--format", "markdown").out.startswith("# ")


def test_requirements_are_traced_against_a_threshold(run, shop):
    assert [found["id"] for found in run("requirements", "spec", "--json").json] == ["R-1", "R-2"]
    traced = run("trace", "spec", "-s", "shop", "--fail-under", 0.5, "--json")
    assert (traced.code, [row["verdict"] for row in traced.json]) == (0, ["evidence", "none"])
    strict = run("trace", "-r", MET, "-r", UNMET, "--fail-under", 0.9)
    assert (strict.code, "billing/fees.py:6-8 late_fee" in strict.out) == (1, True)
    assert run("trace", "spec").code == 0


def test_plan_prints_a_brief(run, shop):
    assert run("plan", "Cap late_fee at 500").out.startswith("# Cap late_fee at 500")
    made = run("plan", "-", "--json", stdin=b"Cap late_fee at 500").json
    assert "billing/fees.py" in made["steps"][0]["files"]


def test_a_plan_in_review_says_how_to_go_on(model, run, shop):
    model.queue(draft(questions=["Per loan?"]), "DONE", steps({"files": ["billing/fees.py"]}))
    paused = run("plan", "Cap late_fee at 500")
    assert "Per loan?" in paused.out
    assert run(*paused.err.split("codeloupe ")[1].split(), "--json").json["status"] == "ready"


def test_eval_gates_on_its_metrics(run, shop, tmp_path):
    case = {"question": QUESTION, "expected": ["billing/fees.py:6-8"]}
    golden = write(tmp_path, {"set.jsonl": json.dumps(case)}) / "set.jsonl"
    passed = run("eval", golden, "-s", "shop", "--fail-under", "ndcg_at_10=0.9", "--json")
    assert (passed.code, passed.json["cases"][0]["question"]) == (0, QUESTION)
    limits = ["--fail-under", "judged_relevancy=0", "--fail-over", "context_recall=0.5"]
    missed = run("eval", golden, "-s", "shop", *limits)
    assert (missed.code, "ndcg_at_10" in missed.out) == (1, True)
    assert missed.err.endswith(
        "judged_relevancy was not measured.\ncontext_recall is 1, over 0.5.\n"
    )


def test_doctor_tries_the_provider(run, model):
    model.queue("OK", Failure(401))
    assert "ok       provider: Connected" in run("doctor").out
    refused = run("doctor", "--json")
    assert (refused.code, refused.err) == (1, "Failed: provider.\n")


def test_doctor_finds_a_damaged_index_and_an_ingest_mends_it(run, shop, home):
    for database in home.glob("sources/*/generations/*/text.sqlite"):
        data = database.read_bytes()
        database.write_bytes(data[: len(data) // 2].ljust(len(data), b"\xff"))
    assert run("doctor")[::2] == (1, "Failed: source shop, source spec.\n")
    run("ingest", shop)
    assert run("doctor").err == "Failed: source spec.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ingest", "nowhere"], "no folder or file"),
        (["remove", "nope", "-y"], "no source named 'nope'"),
        (["search", "fee", "-s", "nope", "--json"], "no source named 'nope'"),
        (["verify", "missing.md"], "Cannot read the file"),
        (["verify"], "either FILE or --text"),
        (["verify", "-", "--fail-under", "80"], "from 0 to 1"),
        (["trace", "spec", "--fail-under", "nan"], "from 0 to 1"),
        (["impact", "nothing_here"], "Nothing named"),
        (["map", "shop", "nope"], "nope"),
        (["plan", "--approve", "nope"], "no plan"),
        (["eval", "set.jsonl", "--fail-under", "ndcg=1"], "The metrics are"),
        (["serch", "fee"], "search"),
    ],
)
def test_a_mistake_is_exit_code_2_and_names_its_cause(run, shop, arguments, cause):
    failed = run(*arguments)
    assert (failed.code, failed.out) == (2, "")
    assert cause in failed.err


def test_an_interruption_is_exit_code_130(run, monkeypatch):
    monkeypatch.setattr("codeloupe.Workbench.sources", lambda _: signal.raise_signal(signal.SIGINT))
    assert run("sources")[:2] == (130, "")


@pytest.mark.parametrize("option", ["--host", "--server.address"])
def test_the_app_is_not_started_beyond_loopback_without_a_key(run, monkeypatch, option):
    monkeypatch.setattr("streamlit.web.cli.main", lambda _: pytest.fail("It was started"))
    refused = run(option, "0.0.0.0")
    assert (refused.code, "CODELOUPE_API_KEY" in refused.err) == (2, True)

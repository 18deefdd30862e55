import json
import re
import shutil
from pathlib import Path

import pytest

from tests.support.files import write
from tests.support.processes import events
from tests.support.shop import FALSE, MET, QUESTION, SPEC, TRUE


def test_health_and_sources(api):
    assert api.get("/health").json()["status"] == "ok"
    shop = next(source for source in api.get("/sources").json() if source["name"] == "shop")
    assert (shop["files"], shop["kind"]) == (4, "folder")


def test_chat_streams_states_then_the_verified_text(api):
    with api.stream("POST", "/chat", json={"message": QUESTION, "repo_id": "shop"}) as reply:
        assert reply.headers["Content-Type"].startswith("text/event-stream")
        sent = list(events(reply.iter_lines()))
    assert re.fullmatch("(state)+(token)+done", "".join(name for name, _ in sent))
    answer = sent[-1][1]
    assert "".join(data["text"] for name, data in sent if name == "token") == answer["text"]
    assert "billing/fees.py:6-8" in [place["label"] for place in answer["citations"]]


def test_a_source_without_history_says_so(api):
    listed = api.get("/history/shop?target=late_fee").json()
    assert (listed["coverage"], listed["symbol"]["name"]) == ("none", "late_fee")
    assert api.get("/history-search/shop?query=fee").json()["notices"] == listed["notices"]
    assert "nothing to fetch" in api.post("/history-fetch/shop").text


def test_the_inventory_and_flows(api):
    assert api.get("/inventory/shop?kind=table").json() == {
        "items": [],
        "gaps": [],
        "is_whole": True,
    }
    assert api.get("/inventory/shop?kind=tabel").status_code == 422
    assert "Kind,Name" in api.get("/inventory-export/shop?format=csv").text
    assert api.get("/flow-starts/shop").json() == []
    [step] = api.get("/flow/shop?start=take_back").json()["steps"]
    assert (step["callee"], step["label"]) == ("billing/fees.py::late_fee", "desk/returns.py:8")
    assert "1. late_fee" in api.get("/flow-diagram/shop?start=take_back").json()["mermaid_code"]
    assert api.get("/flow/shop?start=nope").status_code == 404


def test_symbols_diagram_and_impact(api):
    found = api.get("/symbols/shop").json()
    places = [(symbol["name"], symbol["path"], symbol["start_line"]) for symbol in found]
    assert ("late_fee", "billing/fees.py", 6) in places
    assert [s["name"] for s in api.get("/symbols/shop?query=LATE").json()] == ["late_fee"]

    drawn = api.get("/diagram/shop?symbol_name=late_fee&depth=1").json()["mermaid_code"]
    assert ("take_back" in drawn, "test_take_back" in drawn) == (True, False)

    callers = api.get("/impact/shop?symbol_name=late_fee").json()["callers"]
    assert [(c["call"]["path"], c["depth"]) for c in callers] == [
        ("desk/returns.py", 1),
        ("tests/test_returns.py", 2),
    ]


def test_a_snippet_comes_from_the_index_under_any_name(api, app):
    folder = write(app.allowed / "gone", {"é.py": "a = 1\nb = 2\n", ".env": "TOKEN=1"})
    assert api.ingest(folder, name="team/café 1")["repo_id"] == "team/café 1"
    route = "/file-snippet/team/café 1"
    for outside in (".env", "../shop/README.md", str(folder / "é.py")):
        assert api.get(route, params={"file_path": outside}).status_code == 404
    shutil.rmtree(folder)
    snippet = api.get(route, params={"file_path": "é.py", "start_line": 2, "end_line": 9}).json()
    assert (snippet["code"], snippet["start_line"], snippet["end_line"]) == ("b = 2", 2, 2)


def test_search_and_verify(api):
    hits = api.post("/search", json={"query": "overdue", "repo_id": ["shop", "spec"]}).json()
    assert {hit["source"] for hit in hits} == {"shop", "spec"}
    checked = api.post("/verify", json={"text": f"{TRUE}\n\n{FALSE}", "repo_id": "shop"}).json()
    assert [(s["verdict"], s["checked_by"]) for s in checked["sentences"]] == [
        ("unconfirmed", ""),
        ("unsupported", "exact"),
    ]
    asked = api.post("/verify", json={"text": TRUE, "judge": True}).json()
    assert (asked["supported"], "No model judged" in asked["notices"][0]) == (False, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_may_be_saved_as_windows_saves_it(api, encoding):
    body = json.dumps({"query": "late_fee", "repo_id": "shop"}).encode(encoding)
    assert api.post("/search", content=body).json()[0]["path"] == "billing/fees.py"


def test_the_map_drills_down_to_code(api):
    components = api.get("/overview/shop").json()["components"]
    crumbs = [next(c["id"] for c in components if "billing/fees.py" in c["files"])]
    while not (layer := api.get("/drill/shop", params={"breadcrumbs": crumbs}).json())["code"]:
        crumbs.append(layer["nodes"][0]["id"])
    assert (layer["code"]["path"], layer["breadcrumbs"]) == ("billing/fees.py", crumbs)


def test_requirements_and_their_trace(api):
    assert [found["id"] for found in api.get("/requirements/spec").json()] == ["R-1", "R-2"]
    asked = {"requirements": [MET], "spec": "spec", "repo_id": "shop"}
    rows = api.post("/trace", json=asked).json()
    assert [row["verdict"] for row in rows] == ["evidence", "evidence", "none"]
    assert rows[0]["evidence"][0]["symbol"] == "billing/fees.py::late_fee"


def test_a_review_shows_in_the_matrix_and_its_export(api, app):
    api.ingest(write(app.allowed / "reviewed", SPEC))
    row = {"spec": "reviewed", "repo_id": "shop", "requirement_id": "R-2"}
    entry = api.post("/reviews", json={**row, "finding": "not met", "link": ["take_back"]}).json()
    assert (entry["status"], entry["links"][0]["choice"]) == ("not met", "added")
    assert api.get("/matrix/shop?spec=reviewed").json()["entries"][1] == entry
    exported = api.get("/matrix-export/shop?spec=reviewed&format=csv")
    assert exported.headers["Content-Type"].startswith("text/csv")
    assert "not met" in exported.text


def test_two_versions_of_a_document_are_compared(api, app):
    api.ingest(write(app.allowed / "shorter", {"spec.md": f"R-1 {MET}\n"}))
    compared = api.get("/compare/spec?later=shorter").json()
    assert ([gone["id"] for gone in compared["removed"]], compared["unchanged"]) == (["R-2"], 1)


def test_a_bid_is_assigned_and_its_documents_are_read_and_downloaded(api):
    api.post("/assignments", json={"repo_id": "spec", "requirement_id": "R-2", "owner": "Ana"})
    rows = api.get("/compliance/spec?library=shop").json()["rows"]
    assert [(row["requirement"]["id"], row["owner"]) for row in rows] == [
        ("R-1", ""),
        ("R-2", "Ana"),
    ]
    assert api.get("/brief/spec?library=shop").json()["parts"][0]["title"] == "Facts"
    assert len(api.get("/outline/spec?library=shop").json()["sections"]) == 6
    for name, ending in (("compliance", "xlsx"), ("brief", "docx"), ("outline", "docx")):
        assert api.get(f"/{name}-export/spec?format={ending}").content.startswith(b"PK")


def test_a_conversation_is_listed_read_and_deleted(api):
    api.post("/chat", json={"message": QUESTION, "repo_id": "shop", "conversation": "café/1"})
    listed = api.get("/conversations")
    assert listed.content.isascii()
    assert {"id": "café/1", "title": QUESTION} in listed.json()
    assert api.get("/conversations/café/1").json()[0]["question"] == QUESTION
    assert api.delete("/conversations/café/1").json() == {"deleted": "café/1"}
    assert api.get("/conversations/café/1").status_code == 404


def test_a_plan_is_made_listed_and_read(api):
    made = api.post("/plans", json={"request": "Cap late_fee at 500", "repo_id": "shop"}).json()
    assert (made["status"], "billing/fees.py" in made["steps"][0]["files"]) == ("ready", True)
    assert made["id"] in [plan["id"] for plan in api.get("/plans").json()]
    assert api.get(f"/plans/{made['id']}").json() == made
    assert "has no patch" in api.get(f"/plans/{made['id']}/patch").json()["error"]


@pytest.mark.parametrize("place", ["params", "json"])
def test_an_evaluation_runs_in_the_background(api, place):
    started = api.post("/eval/run", **{place: {"repo_id": "shop"}})
    assert started.json()["status"] == "started"
    job = api.finished("/eval", started)
    assert (job["status"], job["error"], job["done"]) == ("ready", None, len(job["run"]["cases"]))
    assert job["run"]["metrics"]["context_recall"] > 0


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("GET /symbols/nope", None, 404, "no source named 'nope'"),
        ("GET /symbols/all", None, 404, "no source named 'all'"),
        ("GET /diagram/shop?symbol_name=nope", None, 404, "Nothing named"),
        ("GET /diagram/shop?symbol_name=late_fee&depth=0", None, 422, "depth"),
        ("GET /file-snippet/shop?path=README.md", None, 422, "takes file_path"),
        ("GET /ingest/status/nope", None, 404, "no ingest job"),
        ("GET /eval/status/nope", None, 404, "no evaluation job"),
        ("GET /overview/a%0Ab", None, 404, "line break"),
        ("GET /nope", None, 404, "no route"),
        ("GET /chat", None, 405, "no route GET"),
        ("POST /eval/run?repo_id=nope", None, 404, "no source"),
        ("POST /eval/run", None, 422, "repo_id: Field required"),
        ("POST /plans/nope/approve", None, 404, "no plan"),
        ("POST /chat", '{"message": "Why?", "repo_id": "nope"}', 404, "no source"),
        ("POST /chat", '{"message": "Why?", "repo": "shop"}', 422, "repo: Extra"),
        ("POST /chat?repo_id=shop", '{"message": "Why?"}', 422, "JSON body"),
        ("POST /chat", '{"message": 7}', 422, "message"),
        ("POST /chat", '{"message": "\\ud800"}', 400, "not JSON"),
        ("POST /chat", "message=Why", 400, "not JSON"),
        ("POST /chat", b"\xff\xff\xff", 400, "not JSON"),
        ("POST /chat", "[]", 422, "JSON object"),
        ("POST /trace", "{}", 400, "Give requirements"),
        pytest.param("POST /chat", "[" * 10_000, 400, "not JSON", id="nested"),
        pytest.param("POST /chat", f'{{"message": "{"a" * 100_001}"}}', 413, "limit", id="long"),
    ],
)
def test_a_mistake_is_json_that_names_its_cause(api, route, body, status, cause):
    reply = api.request(*route.split(), content=body)
    assert (reply.status_code, cause in reply.json()["error"]) == (status, True)


def test_the_reference_page_and_the_manual_have_every_route(api):
    page = api.get("/docs")
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")
    for path, methods in api.get("/openapi.json").json()["paths"].items():
        assert all(f"`{method.upper()} {path}`" in manual for method in methods)
        assert path in page.text
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert not re.search(r"<script|<link|src=|://", page.text)

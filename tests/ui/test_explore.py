import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from codeloupe.graph.mermaid import flowchart
from codeloupe.graph.model import Call, How
from codeloupe.graph.queries import GraphNode, Subgraph
from tests.support.files import write
from tests.support.git_server import commit
from tests.ui.browsing import ask, go_to, settle
from tests.ui.headless import press

DRAWN_LABELS = """async image => {
  const text = await (await fetch(image.src)).text();
  const drawing = new DOMParser().parseFromString(text, "image/svg+xml");
  return [...drawing.querySelectorAll(".node")].map(node => node.textContent);
}"""
AWKWARD = {
    "__init__": "__init__",
    "end": "end",
    "List<T>.operator[]": "List<T>.operator[]",
    "operator&&": "operator&&",
    "f(x) --> {y}|z;": "f(x) --> {y}|z;",
    'a"] --> b["c': "a＂] --> b[＂c",
    "`go home`": "ˋgo homeˋ",
    "#secret;": "＃secret;",
    "%%{init: {}}%%": "％％{init∶ {}}％％",
    "$$el$$\\n": "$＄el$＄＼n",
    "請求_é": "請求_é",
}


@pytest.fixture
def with_hub(bench, project):
    callers = "".join(f"def caller_{number}():\n    __hub__()\n" for number in range(300))
    bench.ingest(
        write(project, {"pkg/a.py": f"def leaf(): ...\ndef __hub__():\n    leaf()\n{callers}"})
    )


def test_from_the_tree_through_the_graph_to_a_diagram_in_chat(with_hub, page):
    go_to(page, "Explore", "Most central")
    sidebar = page.get_by_test_id("stSidebar")
    for name in ("pkg", "a.py", "leaf"):
        sidebar.get_by_role("button", name=name).click()
        settle(page)
    page.locator("svg text", has_text="__hub__").click(force=True)  # its second line may overlap
    expect(page).to_have_url(re.compile("__hub__"))

    expect(page.locator("svg text", has_text="+288 callers hidden").last).to_be_visible()
    page.reload()
    page.get_by_role("tab", name="Impact").click()
    expect(page.get_by_text("300 definitions")).to_be_visible()

    go_to(page, "Ask", "What do you want to know?")
    answer = ask(page, "Who calls __hub__?")
    labels = answer.get_by_test_id("stMermaidChart").locator("img").evaluate(DRAWN_LABELS)
    assert {"__hub__", "caller_0", "288 more callers"} <= set(labels)


@pytest.fixture
def with_awkward_diagram(bench, project):
    """No one language allows all these names, so the answer is stored ready-made."""
    bench.ingest(write(project, {"a.py": "def fee(): ...\ndef bill(): fee()\n"}))
    ids = [f"a.py::{name}" for name in AWKWARD]
    calls = (Call(ids[0], other, "", 1, how) for other, how in zip(ids[1:], How, strict=False))
    diagram = flowchart(Subgraph(tuple(GraphNode(one, 1) for one in ids), tuple(calls)))
    bench._app.conversations.add("c", replace(bench.ask("who calls fee"), diagram=diagram))


def test_awkward_names_are_drawn_as_they_are_spelled(with_awkward_diagram, page):
    page.goto("/?conversation=c")
    labels = page.get_by_test_id("stMermaidChart").locator("img").evaluate(DRAWN_LABELS)
    assert sorted(labels) == sorted(AWKWARD.values())


def test_search_routes_and_a_diff_without_a_browser(with_samples, open_page):
    app = open_page("explore")
    app.text_area[0].set_value("not a diff")
    press(app, "Show the impact")
    assert "not a unified diff" in app.error[0].value

    app.sidebar.text_input[0].set_value("collect_parcel").run()
    app.sidebar.button[0].click().run()
    app.text_input(key="route-end").set_value("sign_payload").run()
    assert not app.exception
    assert "Route 1" in [caption.value for caption in app.caption]


def test_history_is_fetched_for_a_git_url_and_then_searched(bench, project, page):
    commit(project, {"a.py": "def lend():\n    return old_rule\n"})
    last = commit(project, {"a.py": "def lend():\n    return 1\n"})[:10]
    bench.ingest(project.as_uri())
    page.reload()
    go_to(page, "Explore", "Most central")
    page.get_by_role("tab", name="History").click()
    page.get_by_role("button", name="Fetch the history").click()
    expect(page.get_by_text("2 commits, by Test (2)")).to_be_visible()
    page.get_by_label("Search the commits").fill("Why was old_rule removed?")
    page.keyboard.press("Enter")
    expect(page.get_by_text("removed old_rule in a.py")).to_be_visible()
    page.goto(page.url.partition("?")[0] + "?source=project&symbol=a.py::lend&part=History")
    expect(page.get_by_text(last)).to_be_visible()

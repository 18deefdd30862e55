import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.codemap.support import PARCELS, SERVICES, reply
from tests.planning.test_changes import wait_until
from tests.support.chat_server import Failure
from tests.ui.browsing import go_to, settle
from tests.ui.headless import press, shown


@pytest.fixture
def with_parcels(bench, tmp_path):
    bench.ingest(shutil.copytree(PARCELS, tmp_path / "parcels"))


def test_a_link_returns_to_its_layer_or_to_the_nearest_one_left(with_parcels, open_page):
    app = open_page("map")
    assert "runs the parcel lockers of Tarnwick Lockers" in shown(app)
    assert "No model wrote any of it" in shown(app)
    app.query_params.update(at=[SERVICES, "gone.py"])
    assert 'title">Services<' in shown(app.run())
    assert "is no longer on this map" in app.toast[0].value
    press(app, "Overview")
    for field in ("What it is", "Why it matters", "Risk: CRITICAL", "Depends on", "Confidence"):
        assert field in shown(app)
    assert press(app, "Open").query_params["at"] in (SERVICES, [SERVICES])


def test_the_map_is_there_before_the_model_writes_and_a_failure_can_be_retried(
    with_parcels, model, open_page, monkeypatch
):
    monkeypatch.setenv("CODELOUPE_TOOL_ROUNDS", "0")
    model.queue(Failure(401), reply())
    app = open_page("map")
    assert "Keeps lockers, parcels" in shown(app)
    wait_until(lambda: app.run().warning)
    assert len(model.requests) == 1
    press(app, "Try the model again")
    wait_until(lambda: "Parcel handling ✦" in shown(app.run()))
    assert "120 tokens" in shown(app)
    assert len(model.requests) == 2


def test_an_endpoints_workflow_opens_its_flow(with_parcels, page):
    go_to(page, "Map", "No model wrote any of it")
    page.get_by_role("tab", name="Key workflows").click()
    settle(page)
    page.get_by_role("button", name="Open its flow").first.click()
    expect(page.locator(".st-key-inventory-steps")).to_be_visible()


def test_from_a_component_to_its_lines_an_export_and_a_question(with_parcels, page):
    def card(name):
        return page.locator(".map").get_by_role("button", name=f"{name}. ").first

    go_to(page, "Map", "Most at risk")
    legend = page.locator(".map .legend")
    expect(legend).to_contain_text("gateway")  # the browser draws it after the script ends
    page.get_by_role("radio", name="Risk").press("Space")
    expect(legend).to_contain_text("critical")
    settle(page)
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="One file for teammates").click()
    assert "ParcelRepository" in download.value.path().read_text(encoding="utf-8")
    page.keyboard.press("Escape")

    page.locator(".map .link", has_text="Storage queries").locator(".reach").dispatch_event("click")
    expect(page.locator(".st-key-map-panel")).to_contain_text("Storage → Database")
    expect(page.locator(".st-key-map-panel")).to_contain_text("repositories.py:")
    settle(page)
    card("API").press("Enter")
    expect(page.locator(".st-key-map-panel")).to_contain_text("Work enters here through")
    settle(page)
    expect(card("API")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Enter")  # the redrawn card has kept the keyboard
    expect(page.get_by_text("It handles 6 routes.")).to_be_visible()
    settle(page)
    expect(page.locator(".map .node").first).to_be_focused()
    card("POST /parcels").dblclick()
    expect(page.get_by_text("def reserve_compartment(")).to_be_visible()
    assert parse_qs(urlsplit(page.url).query)["at"][0] == "parcel_service/api"
    page.reload()
    expect(page.get_by_text("def reserve_compartment(")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Ask about this").click()
    expect(page.get_by_test_id("stChatMessage").first).to_contain_text("reserve_compartment")

from playwright.sync_api import expect

from tests.graph.support import files_in
from tests.support.files import write
from tests.ui.browsing import press_by_keyboard, settle

APP = files_in("""
    === app.py
    import os, sqlite3
    from flask import Flask
    app = Flask("notes")
    db = sqlite3.connect("notes.db")
    KEY = os.getenv("SIGNING_SECRET", "lantern")
    db.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)")

    @app.post("/notes;end")
    def add_note():
        db.execute("INSERT INTO notes VALUES (1, 'a')")

    @app.get("/health")
    def health(): ...
""")


def open_first_row(page):
    settle(page)
    page.get_by_test_id("stDataFrame").first.click(position={"x": 30, "y": 50})
    return page.locator(".st-key-inventory-row")


def test_a_row_opens_its_lines_and_its_flow_and_no_secret(bench, project, tab):
    bench.ingest(write(project, APP))
    tab.goto("/inventory?filter=note")
    expect(tab.get_by_text("1 of 2 endpoints")).to_be_visible()
    row = open_first_row(tab)
    expect(tab.get_by_role("button", name="Download as CSV")).to_be_hidden()
    expect(row.locator(".listing")).to_contain_text("def add_note")
    expect(row).to_contain_text("table write")
    expect(row.get_by_alt_text("Diagram of the flow")).to_be_visible()
    press_by_keyboard(tab, "app.py:10")
    expect(tab.get_by_role("dialog").locator(".line.marked")).to_contain_text("INSERT INTO")
    tab.keyboard.press("Escape")

    press_by_keyboard(tab, "Export")
    with tab.expect_download() as download:
        tab.get_by_test_id("stPopoverBody").get_by_role("button", name="CSV").click()
    exported = download.value.path().read_text(encoding="utf-8")
    assert ("add_note" in exported, "health" in exported) == (True, False)
    tab.keyboard.press("Escape")

    tab.get_by_role("tab", name="Tables").click()
    expect(tab.get_by_alt_text("Diagram of the tables")).to_be_visible()

    tab.goto("/inventory?tab=Variables&item=SIGNING_SECRET")
    expect(row).to_contain_text("This is a secret")
    assert "lantern" not in tab.content()

import re

import pytest
from playwright.sync_api import expect

from tests.requirements.tracing.support import CODE, SPEC
from tests.support.files import write
from tests.ui.browsing import ask, go_to, settle
from tests.ui.headless import press, shown

FEES = "def late_fee(days):\n    return days * 25\n\n\ndef bill():\n    return late_fee(2)\n"
DIFF = """\
--- a/fees.py
+++ b/fees.py
@@ -1,2 +1,2 @@
 def late_fee(days):
-    return days * 25
+    return days * 31337
"""
QUESTION = "What does late_fee do?"


@pytest.fixture
def bench(open_bench, tmp_path):
    """Nothing that these tests choose is what a page would choose by itself."""
    bench = open_bench(embeddings=False, runtime="sequential")
    for name, files in {
        "code": CODE,
        "shop": {"fees.py": FEES},
        "spec": {"spec.md": SPEC},
        "terms": {"terms.md": "L-1: The shop shall charge a late fee.\n"},
    }.items():
        bench.ingest(write(tmp_path / name, files), name)
    return bench


def choose(page, label, option):
    settle(page)
    page.get_by_role("combobox", name=re.compile(label)).first.click()
    page.get_by_role("option", name=option).click()


def test_reload_back_and_forward_keep_the_scope_and_a_pasted_diff(bench, page):
    chosen = page.get_by_test_id("stMultiSelect")
    page.get_by_role("radio", name="Choose").click()
    choose(page, "Sources in scope", "shop")
    page.keyboard.press("Escape")
    expect(page).to_have_url(re.compile("sources=shop"))
    page.reload()
    expect(chosen).to_contain_text("shop")
    ask(page, QUESTION)

    page.get_by_role("button", name="New conversation").click()
    expect(page.get_by_text("What do you want to know?")).to_be_visible()
    page.get_by_role("radio", name="All sources").click()
    expect(page).to_have_url(re.compile("scope=all"))
    page.get_by_test_id("stSidebar").get_by_role("button", name=QUESTION).click()
    expect(chosen).to_contain_text("shop")

    go_to(page, "Explore", "Most central")
    page.go_back()  # one press, though the address was written several times
    expect(chosen).to_contain_text("shop")
    page.go_forward()
    choose(page, "Source$", "shop")
    expect(page).to_have_url(re.compile("source=shop"))
    page.get_by_role("tab", name="Impact of a diff").click()
    expect(page).to_have_url(re.compile("tab=Impact"))
    pasted = page.get_by_role("textbox", name="The output of")
    pasted.fill(DIFF)
    page.get_by_role("button", name="Show the impact").click()
    page.locator('[class*="st-key-row-symbol-changed"] button').click()
    expect(page.get_by_role("tab", name="Callees")).to_be_visible()
    for move in (page.go_back, page.reload):
        settle(page)
        move()
        expect(page.get_by_text("The diff changes 1 definition")).to_be_visible()
        expect(pasted).to_have_value(DIFF)
    assert "31337" not in page.url


def test_a_link_opens_what_its_page_showed(bench, open_page):
    def linked(name, app):
        return open_page(name, **app.query_params)

    app = open_page("requirements")
    app.selectbox("traced-document").set_value("terms").run()
    app.selectbox("traced-source").set_value("shop").run()
    app.selectbox("traced-opener").set_value("L-1").run()
    assert "charge a late fee" in shown(again := linked("requirements", app))
    assert again.selectbox("traced-source").value == "shop"
    bench.remove("terms")
    again = linked("requirements", app)
    assert "no document named terms" in again.warning[0].value
    assert "requirement" not in again.query_params

    app = open_page("check")
    app.text_area("check-text").set_value("`late_fee` calls `bill`.")
    assert "other way round" in shown(linked("check", press(app, "Check")))
    assert "late_fee" not in str(app.query_params)
    assert "no longer kept" in open_page("check", **{"text-id": "0"}).warning[0].value

    app = open_page("plan")
    app.selectbox("plan-source").set_value("shop")
    app.text_area("plan-request").set_value("Waive the fee").run()
    again = linked("plan", app)
    assert (again.selectbox[0].value, again.text_area[0].value) == ("shop", "Waive the fee")

    app = open_page("search", q="late_fee")
    app.text_input("q").set_value(long := "late_fee " * 30).run()
    assert "late_fee" not in str(app.query_params)
    assert linked("search", app).text_input("q").value == long


def test_a_scope_does_not_widen_when_its_source_is_removed(bench, open_page):
    bench.ask(QUESTION, sources=["shop", "terms"], conversation="both")
    bench.remove("terms")
    assert open_page("ask", conversation="both").multiselect[0].value == ["shop"]
    [(stored,)] = bench._app.store.database.rows("SELECT answer FROM turns")
    assert '"terms"' not in stored

    app = open_page("ask", scope="chosen", sources="terms")
    assert "no source named terms" in app.warning[0].value
    assert "fees.py" not in shown(app.chat_input[0].set_value(QUESTION).run())
    assert app.multiselect[0].value == ["terms"]

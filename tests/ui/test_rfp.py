import docx
import pytest
from playwright.sync_api import expect

from tests.requirements.documents import ingested
from tests.ui.browsing import go_to, settle
from tests.ui.headless import press, shown


@pytest.fixture
def open_view(open_page):
    def open_one(view, document):
        app = open_page("requirements")
        app.selectbox(key="traced-document").set_value(document)
        app.session_state["requirements-view"] = view
        assert not app.run().exception
        return app

    return open_one


def test_two_files_of_one_source_are_compared_and_stay_text(bench, project, open_view):
    old = "R-1: Pages must load in 3 seconds.\n\nR-2: The app must print."
    new = "R-1: Pages must load in <b>2</b> seconds.\n\nR-3: Mail should be signed."
    ingested(bench, project, {"v1.md": old, "v2.md": new})
    app = open_view("Versions", "project")
    app.selectbox(key="rfp-earlier-project").set_value("project").run()
    counts = {metric.label: metric.value for metric in app.metric}
    assert counts == {"Changed": "1", "Added": "1", "Removed": "1", "Unchanged": "0"}
    assert "<del>3</del> <ins>&lt;b&gt;2&lt;/b&gt;</ins>" in shown(app)


def test_a_document_that_asks_for_nothing_is_explained(bench, project, open_view):
    ingested(bench, project, {"notes.md": "Lunch was good."})
    assert "No dates" in open_view("Key facts", "project").info[0].value
    assert "No requirements were found" in open_view("RFP analysis", "project").error[0].value


def test_the_model_writes_only_when_asked_and_once(model, bench, project, open_view):
    model.default = "The app must print receipts [1]."
    ingested(bench, project, {"rfp.md": "The app must print receipts."})
    app = open_view("RFP analysis", "project")
    app.session_state["rfp-part"] = "Outline"
    app.run()
    assert model.requests == []
    app.session_state["rfp-part"] = "Outline"
    press(app, "Write prose")
    app.session_state["rfp-part"] = "Outline"
    assert "Written by" in shown(app.run())
    assert len(model.requests) == 3


def test_from_the_key_facts_to_the_outline_in_word(with_samples, page, tmp_path):
    go_to(page, "Requirements", "Key facts")
    page.get_by_role("radio", name="Key facts").press("Space")
    settle(page)
    page.get_by_role("combobox", name="Document").click()
    page.get_by_role("option", name="rfp", exact=True).click()
    expect(page.get_by_text("21 March 2031, at 12:00 noon", exact=True)).to_be_visible()
    settle(page)
    page.get_by_role("button", name="p. 1").first.click()
    expect(page.get_by_role("dialog").get_by_role("img").first).to_be_visible()
    page.keyboard.press("Escape")

    page.get_by_role("radio", name="RFP analysis").press("Space")
    expect(page.get_by_text("1. One Locker Network for Six Carriers")).to_be_visible()
    settle(page)
    page.get_by_role("tab", name="Gaps").click()
    expect(page.get_by_text("Not shown to be covered (25)")).to_be_visible()
    settle(page)
    page.get_by_role("tab", name="Outline").click()
    expect(page.get_by_role("heading", name="Next steps")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Word").click()
    download.value.save_as(tmp_path / "outline.docx")
    title = docx.Document(tmp_path / "outline.docx").paragraphs[0].text
    assert title == "Proposal outline: Request for Proposals: Community Locker Platform"

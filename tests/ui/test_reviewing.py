import pytest
from playwright.sync_api import expect

from tests.requirements.tracing.support import (
    CODE,
    FINE,
    LOANS,
    SPEC,
    matrix,
    specification,
    wait_until,
)
from tests.support.files import write
from tests.ui.browsing import settle
from tests.ui.headless import press, shown

ROW = "/requirements?document=spec&source=code&requirement=L-1"


@pytest.fixture
def with_library(bench, tmp_path):
    bench.ingest(write(tmp_path / "code", CODE), "code")
    bench.ingest(write(tmp_path / "spec", {"spec.md": SPEC}), "spec")


def note_of(tab):
    return tab.get_by_role("textbox", name="Your note")


def write_note(tab, text):
    note_of(tab).fill(text)
    note_of(tab).blur()


def choose(tab, finding):
    tab.get_by_role("radio", name=finding, exact=True).click()


def test_two_tabs_keep_each_other_s_work(with_library, bench, page):
    with page.context.new_page() as other:
        for tab in (page, other):
            tab.goto(ROW)
            expect(tab.get_by_role("button", name="Add")).to_be_visible()
            settle(tab)
        write_note(page, "Seen in the demo.")
        expect(page.get_by_text("Saved", exact=True)).to_be_visible()
        settle(page)
        page.get_by_role("button", name="Confirm").first.click()
        expect(page.get_by_role("button", name="Undo")).to_be_visible()

        choose(other, "met")
        expect(note_of(other)).to_have_value("Seen in the demo.")
        expect(other.get_by_role("button", name="Undo")).to_be_visible()

        choose(page, "not met")
        expect(page.get_by_text("in another tab, it is now “met”")).to_be_visible()
        settle(page)
        settle(other)

        write_note(other, "Ask the vendor.")
        wait_until(lambda: matrix(bench).entry("L-1").note == "Ask the vendor.")
        write_note(page, "Works offline.")
        expect(page.get_by_text("What you wrote is not saved yet")).to_be_visible()
        settle(page)
        page.get_by_role("button", name="Add it to the note").click()
        expect(note_of(page)).to_have_value("Ask the vendor.\nWorks offline.")

    entry = matrix(bench).entry("L-1")
    assert (entry.finding, entry.links[0].choice) == ("met", "confirmed")
    assert entry.note == "Ask the vendor.\nWorks offline."


def test_the_page_counts_look_again_and_keeps_a_review_that_lost_its_requirement(
    with_library, bench, tmp_path, open_page
):
    traced = matrix(bench)
    for id in ("L-1", "L-3"):
        traced = bench.reviews.set_finding(traced, id, "met")
        traced = bench.reviews.set_note(traced, id, f"About {id}.")
    bench.ingest(write(tmp_path / "code", {"library/loans.py": LOANS.replace("21", "7")}), "code")
    app = open_page("requirements")
    assert "<b>1</b> met" in shown(app) and "<b>1</b> look again" in shown(app)

    bench.ingest(write(tmp_path / "spec", {"spec.md": specification(f"**L-1** {FINE}")}), "spec")
    assert "About L-3." in shown(app.run())
    app.selectbox[-1].select(f"L-1: {FINE}").run()
    app.button(f"attach-{matrix(bench).orphans[-1].id}").click().run()
    app.query_params["requirement"] = "L-1"
    assert "The requirement was reworded" in shown(app.run())
    press(app, "My decisions still hold")
    assert (matrix(bench).entry("L-1").status, app.text_area[0].value) == ("met", "About L-3.")

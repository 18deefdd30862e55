import pytest
from playwright.sync_api import expect

from tests.support.files import write
from tests.ui.browsing import go_to, press_by_keyboard
from tests.verification.support import FEES


@pytest.fixture
def with_shop(bench, project):
    bench.ingest(write(project, {"fees.py": FEES, "notes.md": "The late_fee is rare."}), "shop")


def test_a_linked_search_opens_its_lines_and_the_next_page_shows_the_scope(with_shop, page):
    page.goto("/search?q=late_fee+lang:python")
    expect(page.locator(".plain.title")).to_have_text(["fees.py"])
    press_by_keyboard(page, "lines")
    expect(page.get_by_role("dialog")).to_contain_text("Charge for each overdue day")
    page.keyboard.press("Escape")

    go_to(page, "Check", "is checked against")
    expect(page.get_by_role("radio", name="All sources")).to_be_checked()

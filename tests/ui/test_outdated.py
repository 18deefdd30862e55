from playwright.sync_api import expect

from tests.ingestion.test_outdated import FEES, NOTICE, QUESTION, shop  # noqa: F401
from tests.support.files import write
from tests.ui.browsing import ask


def test_an_answer_from_a_changed_file_offers_the_update(shop, page):  # noqa: F811
    write(shop, {"fees.py": FEES.replace("25", "30")})
    stale = ask(page, QUESTION)
    expect(stale).to_contain_text(NOTICE)
    stale.get_by_role("button", name="Update shop and ask again").click()
    fresh = page.get_by_test_id("stChatMessage").nth(3)
    expect(fresh).to_contain_text("30 * days")
    expect(fresh).not_to_contain_text("changed on disk")
    expect(page.get_by_role("button", name="Update shop")).to_have_count(0)

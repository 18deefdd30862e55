import httpx
from playwright.sync_api import expect, sync_playwright

from tests.support.processes import KEY, PATIENCE_SECONDS
from tests.ui.browsing import settle
from tests.ui.conftest import QUIET, chromium, open_page  # noqa: F401


def test_the_pages_and_their_files_ask_for_the_key(app, api, chromium):  # noqa: F811
    """The browser is told that the listed name is loopback, and that no other name exists."""
    names = "--host-resolver-rules=MAP code.example 127.0.0.1, MAP * ~NOTFOUND"
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        options = [*QUIET, names, "--no-proxy-server"]
        page = playwright.chromium.launch(executable_path=chromium, args=options).new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.goto(f"{app.url.replace('127.0.0.1', 'code.example')}/sources")
        field = page.get_by_label("Key", exact=True)
        field.fill("wrong")
        field.press("Enter")
        expect(page.get_by_text("That is not the key.")).to_be_visible()
        expect(page.get_by_text("shop")).to_have_count(0)
        field.fill(KEY)
        field.press("Enter")
        expect(page.get_by_text("shop").first).to_be_visible()

        page.get_by_role("tab", name="Upload files").click()
        # Too large to keep, so the shared home stays as it was.
        note = {"name": "note.txt", "mimeType": "text/plain", "buffer": b"a" * 11_000_000}
        page.locator("input[type=file]").set_input_files(note)
        expect(page.get_by_text("note.txt is too large")).to_be_visible()

        page.get_by_role("link", name="Ask", exact=True).click()
        question = page.get_by_test_id("stChatInputTextArea")
        expect(question).to_be_visible()
        settle(page)
        question.fill("How is an order cancelled?")
        question.press("Enter")
        with page.expect_download() as started:
            page.get_by_role("button", name="Export").click()
        assert "How is an order cancelled?" in started.value.path().read_text(encoding="utf-8")
        address = started.value.url

        stranger = page.context.browser.new_page()
        stranger.goto(page.url)  # which gives it a cookie of its own
        assert stranger.goto(address).status == 403
    media = address.replace("code.example", "127.0.0.1")
    assert httpx.get(media, trust_env=False).status_code == 403
    refusal = api.put(f"{app.url}/_stcore/upload_file/another-tab/file", content=b"text")
    assert refusal.status_code == 403 and "Give the key" in refusal.text


def test_on_loopback_the_pages_need_no_key(open_page, monkeypatch):  # noqa: F811
    monkeypatch.setenv("CODELOUPE_API_KEY", KEY)
    assert open_page("settings").title[0].value == "Settings"

import pymupdf
from playwright.sync_api import expect

from tests.support.chat_server import Failure
from tests.support.files import pdf, write
from tests.ui.browsing import ask, go_to, settle

TERMS = pdf(
    "These terms cover the harbour ferry.", "Bicycles travel free on the ferry before noon."
)


def is_violet(red, green, blue):
    return blue > red + 15 > green + 20


def test_from_an_empty_home_to_a_code_citation_and_a_page_citation(page):
    page.get_by_role("button", name="Take the tour").click()
    expect(page.get_by_text("A tour of the samples")).to_be_visible()
    expect(page.get_by_text("What do you want to know?")).to_be_visible()

    go_to(page, "Sources", "Folder or git URL")
    page.get_by_role("tab", name="Upload files").click()
    upload = {"name": "ferry terms.pdf", "mimeType": "application/pdf", "buffer": TERMS}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_text("Waiting for Ingest")).to_be_visible()
    page.locator(".st-key-update-uploads button").click()
    expect(page.get_by_text("ready", exact=True)).to_have_count(5)

    go_to(page, "Ask", "What do you want to know?")
    answer = ask(page, "How are webhooks signed?")
    answer.get_by_role("button", name="webhooks.py:21-23").first.click()
    marked = page.get_by_role("dialog").locator(".line.marked")
    expect(marked).to_have_count(3)
    expect(marked.first).to_have_attribute("data-line", "21")
    expect(marked.first).to_contain_text("def sign_payload")
    page.keyboard.press("Escape")

    answer = ask(page, "When do bicycles travel free?")
    answer.get_by_role("button", name="ferry terms.pdf, p. 2").first.click()
    address = page.get_by_role("dialog").locator("img").evaluate("image => image.src")
    image = pymupdf.Pixmap(page.request.get(address).body())
    assert any(is_violet(*colour[:3]) for colour in image.color_count(colors=True))
    page.keyboard.press("Escape")

    page.reload()
    expect(page.get_by_test_id("stChatMessage")).to_have_count(4)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert "[ferry terms.pdf, p. 2]" in download.value.path().read_text(encoding="utf-8")


def test_a_refresh_during_ingestion_loses_nothing(page, bench, project):
    write(project, {"fees.py": "def late_fee(): ..."})
    go_to(page, "Sources", "Folder or git URL")
    with bench._app.store.folder("project").text_lock():  # holds the ingest back
        page.get_by_role("textbox", name="Folder, file or git URL").fill(str(project))
        page.get_by_role("button", name="Ingest").click()
        expect(page.get_by_text("waiting for another update")).to_be_visible()
        page.reload()
        expect(page.get_by_text("waiting for another update")).to_have_count(1)
    expect(page.get_by_text("Last ingest: 1 indexed, 0 unchanged")).to_be_visible()


def test_a_provider_that_refuses_is_explained_and_can_still_be_saved(server, page):
    go_to(page, "Settings", "sent nowhere")
    page.get_by_role("combobox", name="Provider").click()
    page.get_by_role("option", name="OpenAI").click()
    address = server.environment("openai")["CODELOUPE_BASE_URL"]
    for label, typed in (("Model", "small"), ("Address", address)):
        page.get_by_role("textbox", name=label, exact=True).fill(typed)
    server.queue(Failure(401))
    page.get_by_role("button", name="Test the connection").click()
    expect(page.get_by_test_id("stAlertContentError")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("go only to the server on this computer")).to_be_visible()

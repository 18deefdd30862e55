from contextlib import ExitStack

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from codeloupe.ingestion.samples import sample_folders
from tests.support.processes import until
from tests.ui.browsing import settle


def test_a_timer_that_fires_late_does_not_blank_the_page(bench, tab):
    """The ticks of four progress bars arrive after the page was redrawn with one."""
    ticks, servers, bars = {}, [], tab.get_by_role("progressbar")

    def connect(browser):
        servers.append(server := browser.connect_to_server())

        def forward(message):
            if fragment := BackMsg.FromString(message).rerun_script.fragment_id:
                ticks[fragment] = message
            server.send(message)

        browser.on_message(forward)

    def wait_for(condition):
        until(lambda: tab.wait_for_timeout(50) or condition())  # messages pass only during a call

    tab.route_web_socket("**/_stcore/stream", connect)
    store = bench._app.store
    *others, last = (folder.name for folder in sample_folders())
    with store.folder(last).text_lock():  # holds its ingest back
        with ExitStack() as locks:
            for name in others:
                locks.enter_context(store.folder(name).text_lock())
            tab.goto("/")
            tab.get_by_role("button", name="Take the tour").click()
            expect(bars).to_have_count(len(others) + 1)
            wait_for(lambda: len(ticks) > len(others))
            late = dict(ticks)
        expect(bars).to_have_count(1)
        settle(tab)
        for tick in reversed(late.values()):
            servers[-1].send(tick)
            ticks.clear()
            wait_for(lambda: ticks or not bars.count())  # the next timely one
        assert bars.count() == 1
        assert ticks.keys().isdisjoint(late), "a late tick could be taken for the new bar's"
    expect(tab.get_by_text("A tour of the samples")).to_be_visible()
    expect(tab.get_by_text("What do you want to know?")).to_be_visible()

import json
import os
import shutil
import subprocess
import sys
import urllib.request
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE
from types import SimpleNamespace

import pytest
import streamlit as st
from playwright.sync_api import expect, sync_playwright
from streamlit.testing.v1 import AppTest

from codeloupe.interfaces.ui import MAIN_SCRIPT
from tests.support.processes import free_port, until

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 90
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture
def open_page(monkeypatch):
    """Run a page with no browser."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # AppTest replaces it

    def open_one(name, **address):
        app = AppTest.from_file(MAIN_SCRIPT, default_timeout=PATIENCE_SECONDS)
        if name != "ask":
            app.run().switch_page(f"{name}/page.py")
        app.query_params = address
        return app.run()

    yield open_one
    st.cache_resource.clear()
    st.cache_data.clear()


@pytest.fixture(scope="session")
def chromium():
    found = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not found and os.environ.get("CI"):
        pytest.fail("Chromium must be installed in CI")
    if not found:
        pytest.skip("Chromium is not on PATH")
    return found


@pytest.fixture(scope="package")
def app(tmp_path_factory):
    """The real app, which the browser tests share."""
    port = free_port()
    folder = tmp_path_factory.mktemp("app")
    command = [sys.executable, "-m", "tests.ui.shared_app", f"--server.port={port}"]
    # Whatever the .env beside app.py says
    environment = os.environ | {"CODELOUPE_HOME": str(folder), "CODELOUPE_PROVIDER": "none"}
    url, log = f"http://127.0.0.1:{port}", folder / "app.log"
    with (
        log.open("w") as output,
        log.open() as logged,
        subprocess.Popen(
            command, cwd=ROOT, env=environment, stdin=PIPE, stdout=PIPE, stderr=output, text=True
        ) as process,
    ):

        def is_up():
            assert process.poll() is None, logged.read()
            with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health", timeout=5):
                return True

        def adopt(environment):
            print(json.dumps(environment), file=process.stdin, flush=True)
            assert process.stdout.readline() == "ready\n"

        try:
            until(is_up)
            yield SimpleNamespace(url=url, adopt=adopt, news=logged.read)
        finally:
            process.terminate()


@pytest.fixture(scope="package")
def browser(chromium, app):
    """It can reach only the app. Playwright holds the thread's event loop until this ends."""
    address = app.url.removeprefix("http://")
    only_the_app = f"--host-resolver-rules=MAP {address} {address}, MAP * ~NOTFOUND"
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        options = [*QUIET, only_the_app, "--no-proxy-server"]
        launched = playwright.chromium.launch(executable_path=chromium, args=options)
        context = launched.new_context(
            base_url=app.url, viewport={"width": 1280, "height": 800}, reduced_motion="reduce"
        )
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield context
        launched.close()


@pytest.fixture
def tab(browser, app):
    """An empty tab, with the app on this test's home.

    A request to any other origin, a traceback or a broken element tree fails the test.
    """
    app.adopt({"CODELOUPE_RUNTIME": "sequential", **os.environ})
    requested, errors = [], []
    tab = browser.new_page()
    tab.on("request", lambda request: requested.append(request.url))
    tab.on("pageerror", lambda error: errors.append(error.message))
    yield tab
    tab.close()
    assert "Traceback" not in (logged := app.news()), logged
    assert [error for error in errors if "delta path" in error] == []
    assert [url for url in requested if not url.startswith((f"{app.url}/", "blob:", "data:"))] == []


@pytest.fixture
def page(tab):
    tab.goto("/")
    return tab

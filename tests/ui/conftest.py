import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
import streamlit as st
from playwright.sync_api import expect, sync_playwright
from streamlit.testing.v1 import AppTest

from codeloupe.ui import MAIN_SCRIPT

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

    def open_one(name):
        app = AppTest.from_file(MAIN_SCRIPT, default_timeout=PATIENCE_SECONDS).run()
        return app if name == "ask" else app.switch_page(f"views/{name}.py").run()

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


@pytest.fixture
def app_url(chromium, tmp_path, monkeypatch):
    """The real app, started the way the README starts it."""
    monkeypatch.setenv("CODELOUPE_PROVIDER", "none")  # whatever the .env beside app.py says
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "app.py",
        f"--server.port={port}",
        "--server.headless=true",
    ]
    url, log = f"http://127.0.0.1:{port}", tmp_path / "app.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=ROOT, stdout=output, stderr=output) as app,
    ):
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while app.poll() is None and time.monotonic() < deadline:
                with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health", timeout=5):
                    break
                time.sleep(0.2)
            yield url
        finally:
            app.terminate()
    assert "Traceback" not in log.read_text()


@pytest.fixture
def page(chromium, app_url):
    """A browser tab on the app. A request to any other address is blocked, and fails the test."""
    outside = []
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        tab = browser.new_page(viewport={"width": 1360, "height": 900})
        tab.set_default_timeout(PATIENCE_SECONDS * 1000)
        tab.route(
            lambda url: not url.startswith((app_url, "blob:", "data:")),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        tab.goto(app_url)
        yield tab
        browser.close()
    assert outside == []

"""Codeloupe's own programs, as real processes."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

COMMAND = shutil.which("codeloupe", path=Path(sys.executable).parent)
PATIENCE_SECONDS = 120


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.05)
    return result


@contextmanager
def serving(command, log, cwd=None, **environment):
    """Start the app on a free loopback port, and yield its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = [*command, f"--server.port={port}", "--server.headless=true"]
    environment = os.environ | {name: str(value) for name, value in environment.items()}

    def is_up():
        assert app.poll() is None, log.read_text()
        with suppress(httpx2.TransportError):
            return httpx2.get(f"{url}/api/health", trust_env=False).is_success

    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=cwd, env=environment, stdout=output, stderr=output) as app,
    ):
        try:
            until(is_up)
            yield url
        finally:
            app.terminate()
    assert "Traceback" not in log.read_text(), log.read_text()


def events(lines):
    """The name and data of each server-sent event."""
    for line in lines:
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))

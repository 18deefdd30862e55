import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx2
import pytest
import uvicorn
from starlette.applications import Starlette

from codeloupe.api.access import Access
from codeloupe.api.endpoints import mounted
from codeloupe.api.guards import Guard
from codeloupe.workbench import services_of
from tests.support.files import write
from tests.support.processes import COMMAND, PATIENCE_SECONDS, serving, until
from tests.support.shop import CODE, SPEC

KEY = "correct horse"


class Api(httpx2.Client):
    def __init__(self, url, key=KEY):
        headers = {"X-API-Key": key} if key else {}
        super().__init__(
            base_url=f"{url}/api", headers=headers, timeout=PATIENCE_SECONDS, trust_env=False
        )
        self.url = url

    def finished(self, route, started):
        status = f"{route}/status/{started.raise_for_status().json()['job_id']}"
        return until(lambda: (now := self.get(status).json())["status"] != "processing" and now)

    def ingest(self, url, **more):
        return self.finished("/ingest", self.post("/ingest", json={"url": str(url), **more}))


class App(NamedTuple):
    url: str
    home: Path
    allowed: Path
    log: Path


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """The real server with the shop in it, set up as if behind a proxy. Tests only add to it."""
    folder = tmp_path_factory.mktemp("app")
    home, allowed, log = folder / "home", folder / "allowed", folder / "app.log"
    settings = {
        "CODELOUPE_HOME": home,
        "CODELOUPE_PROVIDER": "none",
        "CODELOUPE_EMBEDDINGS": "false",
        "CODELOUPE_API_KEY": KEY,
        "CODELOUPE_API_HOSTS": "code.example",
        "CODELOUPE_API_FOLDERS": allowed,
        "CODELOUPE_API_RATE": 1_000_000,
    }
    with serving([COMMAND], log, **settings) as url, Api(url) as api:
        api.ingest(write(allowed / "shop", CODE))
        api.ingest(write(allowed / "spec", SPEC))
        yield App(url, home, allowed, log)


@pytest.fixture
def api(app):
    with Api(app.url) as client:
        yield client


@pytest.fixture
def own_api(open_bench, project):
    """The API and its guard with settings of the test's choosing, on a server in this process."""

    @contextmanager
    def running(bench):
        access = Access.of(services_of(bench).settings(), "127.0.0.1")
        guarded = Guard(Starlette(routes=[mounted(lambda: bench, access)]), access)
        server = uvicorn.Server(uvicorn.Config(guarded, "127.0.0.1", 0, log_config=None))
        (thread := threading.Thread(target=server.run)).start()
        try:
            until(lambda: server.started)
            port = server.servers[0].sockets[0].getsockname()[1]
            with Api(f"http://127.0.0.1:{port}", key=None) as client:
                client.bench, client.in_flight = bench, server.server_state.tasks
                client.connections = server.server_state.connections
                yield client
        finally:
            server.should_exit = True
            thread.join()

    def start(**settings):
        bench = open_bench(embeddings=False, **settings)
        bench.ingest(write(project, CODE), "shop")
        return stack.enter_context(running(bench))

    with ExitStack() as stack:
        yield start

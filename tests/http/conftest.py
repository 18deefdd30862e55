import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
import uvicorn
from starlette.applications import Starlette

from codeloupe.interfaces.http.access import Access
from codeloupe.interfaces.http.app import api_route
from codeloupe.interfaces.http.guard import Guard
from tests.support.files import write
from tests.support.processes import Api, serving, until
from tests.support.shop import CODE, SPEC


class App(NamedTuple):
    url: str
    home: Path
    allowed: Path
    log: Path


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """The real server with the shop in it, set up as if behind a proxy. Tests only add to it."""
    folder = tmp_path_factory.mktemp("app")
    with serving(folder, api_hosts="code.example") as api:
        api.ingest(write(folder / "allowed/shop", CODE))
        api.ingest(write(folder / "allowed/spec", SPEC))
        yield App(api.url, folder / "home", folder / "allowed", folder / "app.log")


@pytest.fixture
def api(app):
    with Api(app.url) as client:
        yield client


@pytest.fixture
def own_api(open_bench, project):
    """The API and its guard with settings of the test's choosing, on a server in this process."""

    @contextmanager
    def running(bench):
        access = Access.of(bench.configuration.settings(), "127.0.0.1")
        guarded = Guard(Starlette(routes=[api_route(lambda: bench, access)]), access)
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

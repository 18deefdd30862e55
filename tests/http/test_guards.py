import re
import subprocess
import sys
from pathlib import Path

import pytest
from starlette.responses import Response
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from codeloupe import CodeloupeError
from codeloupe.interfaces.http.access import Access
from codeloupe.interfaces.http.guard import Guard
from codeloupe.interfaces.http.rate_limit import RateLimit
from codeloupe.settings import Settings
from tests.support.processes import KEY, Api


@pytest.mark.parametrize("key", [None, "wrong", KEY[:-1], "clé".encode()])
def test_every_route_but_health_needs_the_key(api, key):
    paths = api.get("/openapi.json").json()["paths"]
    paths |= {path: ["get"] for path in ("/api/docs", "/api/openapi.json", "/api/nope")}
    with Api(api.url, key) as stranger:
        admitted = [
            path
            for path, methods in paths.items()
            for method in methods
            if stranger.request(method, api.url + re.sub("{.*}", "shop", path)).status_code != 401
        ]
    assert admitted == ["/api/health"]


@pytest.mark.parametrize("path", ["/api/health", "/api/sources", "/", "/media/a.png"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "other.example@localhost"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_key(api, path, headers):
    reply = api.get(api.url + path, headers=headers)
    assert (reply.status_code, next(iter(headers)) in reply.json()["error"]) == (403, True)


def test_its_own_names_and_pages_are_admitted(api):
    for host in ("localhost:8501", "[::1]:8501", "Code.Example"):
        assert api.get("/sources", headers={"Host": host, "Origin": f"https://{host}"}).is_success
    assert api.get("/sources", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert api.get(api.url, headers={"Sec-Fetch-Site": "cross-site"}).is_success  # a link to it


def test_too_many_requests_are_told_how_long_to_wait(own_api):
    api = own_api(api_rate=2)
    replies = [api.get("/sources") for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert 1 <= int(replies[-1].headers["Retry-After"]) <= 60
    assert api.get("/health").is_success


def test_each_client_has_its_own_sliding_minute():
    limit = RateLimit(2, iter([0, 30, 40, 40, 60, 61, 200]).__next__)
    waits = [limit.seconds_to_wait(client) for client in "aaabaaa"]
    assert waits == [0, 0, 20, 0, 0, 29, 0]


def test_a_large_body_is_refused_whether_or_not_it_declares_its_size(own_api):
    api, body = own_api(api_body_mb=0.001), b'{"query": "%s"}' % (b"a" * 1000)
    for content in (body, iter([body[:600], body[600:]])):
        reply = api.post("/search", content=content)
        assert (reply.status_code, "CODELOUPE_API_BODY_MB" in reply.text) == (413, True)


@pytest.mark.parametrize(
    ("address", "hosts"),
    [("0.0.0.0", ""), ("::", ""), (None, ""), ("192.0.2.7", ""), ("127.0.0.1", "code.example")],
)
def test_serving_other_machines_needs_a_key(address, hosts):
    with pytest.raises(CodeloupeError, match="needs a key"):
        Access.of(Settings(api_hosts=hosts, api_key=" "), address)
    assert Access.of(Settings(api_hosts=hosts, api_key=KEY), address).exposed


@pytest.mark.parametrize("wrong", [{"api_hosts": "https://a.example"}, {"api_folders": "code"}])
def test_a_setting_that_would_not_do_what_it_seems_to_is_refused(wrong):
    with pytest.raises(CodeloupeError, match=f"CODELOUPE_{next(iter(wrong)).upper()} holds"):
        Access.of(Settings(api_key=KEY, **wrong), "localhost")


def test_the_app_itself_refuses_to_load_for_other_machines_without_a_key():
    """It is only imported, so nothing is bound."""
    script = "from streamlit import config; config.set_option('server.address', '::'); import app"
    loaded = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert (loaded.returncode, loaded.stderr.startswith("Error: Serving on ::")) == (1, True)


def test_the_guard_covers_other_servers_and_websockets():
    """This client calls the application directly, with no socket."""
    guard = Guard(Response("in"), Access.of(Settings(), "127.0.0.1"))
    assert TestClient(guard, "http://127.0.0.1").get("/").text == "in"
    elsewhere = TestClient(guard, "http://192.0.2.7").get("/", headers={"Host": "localhost"})
    assert elsewhere.status_code == 403
    foreign = {"Origin": "https://other.example"}
    with pytest.raises(WebSocketDisconnect):
        TestClient(guard).websocket_connect(
            "ws://127.0.0.1/_stcore/stream", headers=foreign
        ).__enter__()

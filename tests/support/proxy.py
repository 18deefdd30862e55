"""A loopback HTTP proxy that notes what it is asked for and forwards nothing."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace


@contextmanager
def mock_proxy():
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def refuse(self):
            requests.append(self.path)
            self.send_error(502)

        do_GET = do_POST = do_CONNECT = refuse  # noqa: N815

        def log_message(self, *_):
            """Keep the test output quiet."""

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        variables = {"http_proxy": url, "https_proxy": url, "no_proxy": ""}
        variables |= {name.upper(): value for name, value in variables.items()}
        try:
            yield SimpleNamespace(url=url, environment=variables, requests=requests)
        finally:
            server.shutdown()

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.files import write
from tests.support.proxy import mock_proxy

ASK = "from codeloupe import Workbench; print(*(s.node for s in Workbench().ask('quokka').trace))"


def test_each_step_is_a_span_that_goes_only_to_the_chosen_collector(bench, project):
    bodies = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200 if self.path == "/v1/traces" else 404)
            self.end_headers()

    def ask(**settings):
        run = subprocess.check_output([sys.executable, "-c", ASK], env=os.environ | settings)
        return run.decode().split()

    bench.ingest(write(project, {"a.py": "quokka = 1\n"}))
    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{collector.server_port}"
        ask(OTEL_EXPORTER_OTLP_ENDPOINT=address)
        assert not bodies
        with mock_proxy() as proxy:
            steps = ask(CODELOUPE_OTLP_ENDPOINT=address, **proxy.environment)
        assert proxy.requests == []
        collector.shutdown()

    exports = [ExportTraceServiceRequest.FromString(body) for body in bodies]
    *parts, whole = [s for e in exports for s in e.resource_spans[0].scope_spans[0].spans]
    assert [(span.name, span.parent_span_id) for span in parts] == [
        (step, whole.span_id) for step in steps
    ]
    assert b"quokka" not in b"".join(bodies)

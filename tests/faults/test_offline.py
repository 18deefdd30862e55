"""strace sees what Python cannot: native libraries, workers and git."""

import os
import re
import shutil

import pytest

from codeloupe.encoders.extractive_qa import EXTRACTIVE_QA
from codeloupe.ingestion.samples import LIBRARY
from tests.support.processes import COMMAND, serving, until


def test_with_the_models_cached_and_no_provider_the_app_connects_to_nothing(
    first_version, tmp_path, monkeypatch
):
    if not shutil.which("strace") and not os.environ.get("CI"):
        pytest.skip("strace is not on PATH")
    EXTRACTIVE_QA.download()  # and `first_version` has fetched the embedding model
    # Neither a key nor another program's wish for tracing is the user's choice of a provider.
    monkeypatch.setenv("GROQ_API_KEY", "unused")
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    for name in ("CODELOUPE_BASE_URL", "LANGSMITH_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"):
        monkeypatch.setenv(name, "http://127.0.0.1:1")
    log = tmp_path / "calls.log"
    calls = "trace=bind,connect,sendto,sendmsg,sendmmsg"
    watched = ("strace", "-D", "-f", "-q", "--seccomp-bpf", "-e", calls, "-o", log, COMMAND)
    settings = {"embeddings": "true", "pointer": "true", "api_folders": str(LIBRARY)}

    with serving(tmp_path, *watched, **settings) as api:
        for name in ("parcel-service", "parcel-spec"):
            assert api.ingest(LIBRARY / name)["status"] == "ready"
        until(lambda: {source["state"] for source in api.get("/sources").json()} == {"ready"})
        code = {"repo_id": "parcel-service"}
        replies = [
            api.post("/chat", json={"message": "How are webhooks signed?"}),
            api.post("/chat", json={"message": "How long is a parcel held?", "repo_id": name}),
            api.get("/overview/parcel-service"),
            api.post("/trace", json={"spec": "parcel-spec", **code}),
            api.post("/plans", json={"request": "Extend the holding period.", **code}),
        ]
        assert [reply.text for reply in replies if reply.is_error or "error\n" in reply.text] == []

    addressed = re.findall(r"(\w+)\(\d+, .*sa_family=AF_INET.*\"([\w.:]+)\"", log.read_text())
    assert ("bind", "127.0.0.1") in addressed
    assert set(addressed) <= {("bind", "127.0.0.1"), ("bind", "::1")}

from codeloupe.llm.chat import Message
from codeloupe.llm.models import Task


def test_the_last_request_is_kept_as_sent_until_a_source_is_removed(model, bench, tmp_path):
    (tmp_path / "notes.md").write_text("# Fees\n\nStorage costs 40 cents.\n")
    bench.ingest(tmp_path / "notes.md", name="notes")
    models = bench._app.models
    assert models.last_request() is None
    model.default = "Hi."

    for text in ("First", 'password = "hunter2-x9"'):
        models.assistant(Task.ANSWER).complete(lambda limit, text=text: [Message("user", text)])

    sent = models.last_request()
    assert (sent.destination, sent.model) == (model.url.removeprefix("http://"), "test-model")
    assert sent.text == f"=== user\n{model.requests[-1].prompt}"
    assert "hunter2" not in sent.text
    bench.remove("notes")
    bench.ingest(tmp_path / "notes.md", name="notes")
    assert models.last_request() is None

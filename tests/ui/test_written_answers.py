from playwright.sync_api import expect

from tests.support.files import write
from tests.support.judging import judging
from tests.ui.browsing import ask

CODE = 'def feed():\n    """Feeds the quokka."""\n\n\ndef water():\n    """Waters the quokka."""\n'
REPLY = """Two functions look after the quokka, `feed` and `water` [1].

| Function | What it does |
|---|---|
| `feed` | feeds the <b>quokka</b> [1] |
| `water` | waters the quokka [1] |

1. `feed` feeds the quokka [1].
2. `water` waters the quokka [1]."""


def test_a_models_table_and_steps_are_shown_as_such(
    model, default_judge, open_bench, project, monkeypatch, request
):
    monkeypatch.setenv("CODELOUPE_EMBEDDINGS", "false")
    model.default = judging(REPLY)
    open_bench().ingest(write(project, {"zoo.py": CODE}))
    page = request.getfixturevalue("page")  # the app takes the environment as it is by now
    answer = ask(page, "What feeds and waters the quokka?")

    table = answer.locator("[class*=st-key-comparison]")
    expect(table).to_contain_text("What it does")
    expect(table).to_contain_text("feeds the <b>quokka</b>")
    expect(table.get_by_role("button", name="supported")).to_have_count(2)
    expect(answer).to_contain_text("2. water waters the quokka.")

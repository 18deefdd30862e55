import json
import re

import pytest

from codeloupe.evidence import Excerpt
from codeloupe.llm.budgets import LARGE, SMALL, budget_for
from codeloupe.llm.models import Task
from codeloupe.tools.facts import Facts, facts_of
from tests.support.chat_server import Calls, Failure, Raw
from tests.support.files import write
from tests.support.judging import judging, statements_in

PADDING = "".join(f"    step_{number} = {number}\n" for number in range(120))
APP = {
    "zoo/main.py": (
        "from fastapi import FastAPI\nfrom zoo.pens import router\n\napp = FastAPI()\n"
        'app.include_router(router, prefix="/api")\n'
    ),
    "zoo/limits.py": "MOST_KILOS = 250\n",
    "zoo/feeding.py": (
        "from zoo.limits import MOST_KILOS\n\n\ndef ration(wanted):\n"
        '    """Works out the ration of a quokka."""\n    return min(wanted, MOST_KILOS)\n'
    ),
    "zoo/pens.py": (
        'from fastapi import APIRouter\n\nrouter = APIRouter(prefix="/pens")\n\n\n'
        '@router.get("/")\ndef list_pens():\n    return []\n\n\n'
        '@router.delete("/{name}")\ndef close_pen(name):\n    return name\n'
    ),
    "zoo/audit.py": f"def audit():\n{PADDING}    return 'audited'\n",
    "docs/keys.md": "# Keys\n\n## Nights\n\nThe porter locks up.\n\n## Days\n\nThe keeper opens.\n",
}
RATION = "What is the largest ration of a quokka?"
ENDPOINTS = "What endpoints are there?"


@pytest.fixture
def zoo(model, default_judge, open_bench, project):
    bench = open_bench(embeddings=False, runtime="sequential")
    bench.ingest(write(project, APP))
    return bench


def test_a_function_comes_with_the_constant_that_it_uses(model, zoo):
    model.default = judging("`ration` gives at most 250 kilos [1][2].")
    answer = zoo.ask(RATION)

    assert [place.path for place in answer.citations] == ["zoo/feeding.py", "zoo/limits.py"]
    assert (len(model.requests), answer.confidence) == (2, 0.92)


def test_a_computed_fact_passes_and_cites_the_line_that_it_comes_from(model, zoo):
    reply = "There are 2 endpoints [1]. `DELETE /api/pens/{name}` is handled by `close_pen` [1]."
    model.default = judging(reply)
    answer = zoo.ask(ENDPOINTS)

    draft, judged = model.requests
    assert "DELETE /api/pens/{name} | close_pen" in draft.prompt
    assert "DELETE /api/pens/{name} | close_pen" in judged.prompt
    assert [place.label for place in answer.sentences[1].citations] == ["zoo/pens.py:11"]
    assert answer.model and not answer.removed and not answer.unconfirmed
    assert not any(isinstance(place, Facts) for place in answer.citations)


def test_a_fact_is_cited_at_its_own_line_among_names_with_the_same_stems():
    rows = ["GET /pens/{id} | get_pen", "GET /pens | get_pens", "POST /pens | add_pen"]
    places = [
        Excerpt(source="s", path="a.py", start_line=n, end_line=n, text="") for n in (1, 2, 3)
    ]
    facts = facts_of("s", "", [(row, [place]) for row, place in zip(rows, places, strict=True)])
    assert facts.places_for("`GET /pens` – `get_pens`") == [places[1]]


def test_a_name_that_no_fact_has_fails(model, zoo):
    model.default = judging("There are 2 endpoints [1]. One is handled by `flood_pen` [1].")
    assert ["flood_pen" in s.reason for s in zoo.ask(ENDPOINTS).removed] == [True]


def test_a_rejected_draft_leaves_the_computed_answer_and_says_so(model, zoo):
    model.default = "One is handled by `flood_pen` [1]."
    answer = zoo.ask(ENDPOINTS)
    assert answer.table and answer.draft_rejected and "Too little" in answer.notices[0]


def test_a_model_that_finds_no_answer_in_the_facts_declines(model, zoo):
    model.default = "NOT_IN_SOURCES"
    assert zoo.ask(ENDPOINTS).status == "declined"


def test_tables_and_steps_keep_their_layout_and_each_row_is_checked(model, zoo):
    model.default = judging(
        "There are 2 endpoints [1].\n\n| Route | Handler | Evidence |\n|---|---|---|\n"
        "| `GET /api/pens/` | `list_pens` | [1] |\n| `PUT /api/pens/` | `close_pen` | [1] |\n"
        "| `DELETE /api/pens/{name}` | `close_pen` ![x](http://127.0.0.1/x) | [1] |\n\n"
        "1. `list_pens` lists the pens [1].\n2. `close_pen` closes one pen [1].",
        rejects=["PUT"],
    )
    answer = zoo.ask(ENDPOINTS, conversation="c")

    assert "Route: `GET /api/pens/`; Handler: `list_pens`" in statements_in(
        model.requests[1].messages
    )
    assert (
        "| Route | Handler | Source |\n| --- | --- | --- |\n"
        "| `GET /api/pens/` | `list_pens` | [zoo/pens.py:6] |\n"
        "| `DELETE /api/pens/{name}` | `close_pen` | [zoo/pens.py:11] |\n\n"
        "1. `list_pens` lists the pens. [zoo/pens.py:6]\n2. `close_pen`"
    ) in answer.text
    assert zoo.conversations.answers("c")[0].sentences == answer.sentences


@pytest.mark.parametrize(
    ("call", "shown", "not_shown"),
    [
        ("definition: audit", "return 'audited'", "porter"),
        ("view_file_snippet: audit.py:1-122", "return 'audited'", "porter"),
        ("section: nights", "The porter locks up.", "keeper"),
        ("section: weekends", "Nights, Days", "porter"),
        ("grep: PORTER|step_7 =", "[zoo/audit.py:9] step_7 = 7", "keeper"),
        ("symbols: pens.py", "function close_pen", "audit"),
        ("inventory: endpoints delete", "DELETE /api/pens/{name}", "list_pens"),
        ("flow: GET /api/pens", "GET /api/pens/ [zoo/pens.py:6", "close_pen"),
        ("history: ration", "No history", "porter"),
    ],
)
def test_each_tool_shows_what_was_asked_for(model, zoo, call, shown, not_shown):
    model.queue(call, "NOT_IN_SOURCES")
    zoo.ask(RATION)

    first, second = (request.prompt for request in model.requests)
    assert shown in second and shown not in first and not_shown not in second


@pytest.mark.parametrize("is_native", [True, False])
def test_the_calls_of_one_turn_are_one_round(model, zoo, open_bench, is_native):
    calls = [("section", {"input": "nights"}), ("section", {"input": "days"})]
    model.queue(Calls(*calls) if is_native else "section: nights\nsection: days", "NOT_IN_SOURCES")
    open_bench(embeddings=False, tool_rounds=1).ask(RATION)
    assert "porter" in model.requests[1].prompt and "keeper" in model.requests[1].prompt


def test_what_the_model_cites_as_it_looks_further_is_kept(model, zoo, open_bench):
    model.queue("I have the limit [2].\ndefinition: audit", "NOT_IN_SOURCES")
    answer = open_bench(embeddings=False, prompt_tokens=1900).ask(RATION)
    assert answer.budget.dropped and "MOST_KILOS = 250" in model.requests[1].prompt


def test_a_part_of_an_answer_says_so_and_is_not_sure(model, zoo):
    model.default = judging("`ration` gives at most 250 kilos [1][2].\nPARTLY_ANSWERED")
    answer = zoo.ask(RATION)
    assert answer.text.endswith("only a part of the answer.") and answer.confidence < 0.7


@pytest.fixture
def open_tender(model, open_bench, project):
    filler = "".join(
        f"## Part {n}\n\nThe supplier sweeps yard {n} and reports on it to the warden each week, "
        "in writing and in the form that the warden has asked for.\n\n"
        for n in range(60)
    )
    text = f"# Tender\n\n{filler}## Closing\n\nThe ferry leaves at dusk.\n"
    open_bench(embeddings=False).ingest(write(project, {"tender.md": text}))

    def pick_or_write(turns):
        if "one part of a longer text" not in turns[0].text:
            return "The ferry leaves at dusk [1]."
        return "".join(re.findall(r"(\d+)\| The ferry", turns[0].text)) or "NONE"

    model.default = pick_or_write
    return lambda **settings: open_bench(embeddings=False, runtime="sequential", **settings)


def test_a_summary_reads_a_long_document_in_parts(model, open_tender):
    answer = open_tender(prompt_tokens=1500).ask("Summarise this document")

    read = "".join(request.prompt for request in model.requests[:-1])
    assert all(f"yard {n} " in read for n in range(60)) and len(model.requests) > 3
    assert [place.text for place in answer.citations] == ["The ferry leaves at dusk."]
    assert answer.usage.input_tokens == 100 * len(model.requests) and not answer.notices


def test_a_document_that_fits_is_sent_whole(model, open_tender):
    open_tender(prompt_tokens=20_000).ask("Summarise this document")
    assert "yard 0 " in model.requests[0].prompt and "dusk" in model.requests[0].prompt
    assert "one part of a longer text" not in model.requests[0].prompt


def test_a_whole_web_page_is_cited_under_the_right_heading(model, open_bench, project):
    text = "<p>The ferry company wants a new boat for the crossing to the island this year.</p>"
    page = (
        f"<html><body><h1>Boats</h1>{text * 9}<h1>Hours</h1><p>It leaves at dusk.</p></body></html>"
    )
    bench = open_bench(embeddings=False, runtime="sequential")
    bench.ingest(write(project, {"ferry.html": page}))
    model.default = "It leaves at dusk [2]."
    answer = bench.ask("Summarise this document")
    assert answer.model and [place.label for place in answer.citations] == ["ferry.html, Hours"]


def test_a_reading_that_stops_early_says_where(model, open_tender):
    model.queue("1-3", Failure(400, "no"), "The supplier sweeps yard 0 each week [1].")
    answer = open_tender(prompt_tokens=1500).ask("Summarise this document")
    assert "did not read from tender.md:" in answer.notices[0] and answer.confidence < 0.7


def test_the_model_may_ask_to_read_the_whole_document(model, open_tender):
    model.queue("read_whole: every time of day")
    answer = open_tender(prompt_tokens=2000).ask("Who sweeps yard 7?")
    assert "dusk" in model.requests[-1].prompt and "dusk" not in model.requests[0].prompt
    assert answer.usage.input_tokens == 100 * len(model.requests)


def test_the_budget_follows_the_accounts_limit(model, zoo, open_bench):
    body = json.dumps({"choices": [{"message": {"content": "NOT_IN_SOURCES"}}]})
    model.default = Raw(body, headers={"x-ratelimit-limit-tokens": "250000"})
    limits = [zoo.ask(RATION).budget.limit for _ in range(2)]

    assert limits == [SMALL.prompt, LARGE.prompt]
    assert budget_for(8000) == SMALL
    assert open_bench(prompt_tokens=3000).ask(RATION).budget.limit == 3000


def test_gemini_starts_with_the_large_budget(open_bench, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "unused")
    models = open_bench(provider="gemini", embeddings=False)._app.models
    assert models.assistant(Task.ANSWER).prompt_tokens == LARGE.prompt

"""Look-ups in each provider's protocol, in Ask, the map and planning."""

import json
import shutil

import pytest

from codeloupe import Workbench
from codeloupe.llm.models import Task
from codeloupe.tools.actions import Tool, ToolResult
from codeloupe.tools.loop import LoopBudget, explore
from tests.answering.test_looking_further import FILES, GOOD, QUESTION
from tests.planning.support import draft, steps
from tests.support.chat_server import SIGNATURE, Calls, Ended, Failure, Raw
from tests.support.files import write

TOOLS = ["search_code", "search_documents", "view_file_snippet", "list_calls"]
LARDER = ("search_code", {"input": "larder"})
FOUND = "`take_out` opens the larder [2]."


def failed_call(generation=""):
    return Failure(400, "Bad call.", {"code": "tool_use_failed", "failed_generation": generation})


@pytest.fixture(scope="module")
def zoo_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zoo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODELOUPE_EMBEDDINGS", "false")
        with Workbench(folder / "home") as bench:
            bench.ingest(write(folder / "zoo", FILES))
    return folder / "home"


@pytest.fixture
def zoo(zoo_home, home, server, settings_for, open_bench):
    def open_with(provider, **settings):
        settings_for(provider)
        shutil.copytree(zoo_home, home)
        return open_bench(embeddings=False, answer_cache=False, runtime="sequential", **settings)

    return open_with


def assert_no_undeclared_tool_is_named(requests):
    for request in requests:
        assert {name for name in TOOLS if name in request.prompt} <= set(request.tools)


def test_parallel_calls_are_answered_in_the_providers_protocol(provider, server, zoo):
    server.queue(Calls(LARDER, ("search_documents", {"query": "porter"})), FOUND)
    bench = zoo(provider)
    answer = bench.ask(QUESTION)

    first, second = server.requests
    assert first.tools == second.tools and first.tools[:4] == TOOLS
    code, document = (turn.text for turn in second.messages if turn.role == "tool")
    assert "Opens the larder" in code and "night porter" in document
    assert [place.path for place in answer.citations] == ["zoo/store.py"]
    if provider == "gemini":
        calls, results = (turn["parts"] for turn in second.body["contents"][1:])
        assert [part.get("thoughtSignature") for part in calls] == [SIGNATURE, None]
        assert [part["functionResponse"]["name"] for part in results] == TOOLS[:2]
    else:
        calls, *results = second.body["messages"][2:]
        assert [c["id"] for c in calls["tool_calls"]] == [r["tool_call_id"] for r in results]
    sent = bench._app.models.last_request().text
    assert code in sent and 'search_code({"input": "larder"})' in sent and '"list_calls"' in sent


def test_a_signature_on_a_compatible_server_is_sent_back(server, zoo):
    extra = {"google": {"thought_signature": SIGNATURE}}
    call = {"function": {"name": "search_code", "arguments": "larder"}, "extra_content": extra}
    server.queue(Raw(json.dumps({"choices": [{"message": {"tool_calls": [call]}}]})), FOUND)
    assert zoo("openai").ask(QUESTION).model
    assert server.requests[1].body["messages"][2]["tool_calls"][0]["extra_content"] == extra


def test_tools_are_not_named_once_they_are_withdrawn(provider, server, zoo):
    server.queue(Calls(LARDER), f"{FOUND} It waits 90 seconds [2].", FOUND)
    assert zoo(provider, tool_rounds=1).ask(QUESTION).model
    assert [bool(request.tools) for request in server.requests] == [True, False, False]
    assert_no_undeclared_tool_is_named(server.requests)


@pytest.mark.parametrize(
    ("provider", "failure"),
    [
        ("groq", failed_call()),
        ("groq", failed_call('{"name": "browser.open", "arguments": {"id": 3}}')),
        ("groq", Raw('{"error": {"code": "tool_use_failed", "message": "Bad call."}}')),
        ("groq", Calls(("browser.open", {"id": 3}))),
        ("groq", Calls(("view_file_snippet", '{"path": ["store.py", null'))),
        ("groq", Calls(("list_calls", {}))),
        ("gemini", Ended("", "MALFORMED_FUNCTION_CALL")),
        ("gemini", Ended("", "UNEXPECTED_TOOL_CALL")),
        ("gemini", ""),
        ("openai", Failure(500, "error parsing tool call: raw='{'")),
    ],
)
def test_a_failed_look_up_never_ends_a_task(provider, failure, server, zoo):
    def failing_while_it_has_tools(reply):
        return lambda _: failure if server.requests[-1].tools else reply

    bench = zoo(provider)
    server.default = failing_while_it_has_tools(GOOD)
    answer = bench.ask(QUESTION)
    assert (bool(answer.model), answer.notices) == (True, ())

    server.queue(draft())
    server.default = failing_while_it_has_tools(steps({"files": ["zoo/store.py"]}))
    plan = bench.plan("Make take_out return 300.")
    assert (bool(plan.steps_by), plan.notices) == (True, ())

    nodes = [{"id": c.id} for c in bench._app.maps.overview("zoo", wait=False).components]
    server.default = failing_while_it_has_tools(json.dumps({"nodes": nodes}))
    assert bench.overview("zoo").narration.notice == ""
    assert_no_undeclared_tool_is_named(server.requests)


def test_a_plan_takes_nothing_from_replies_that_were_cut_off(server, zoo):
    half = steps({"files": ["zoo/store.py"]}, {"files": ["zoo/feeding.py"]})[:-30]
    server.queue(draft()[:-8], draft()[:-8], "DONE", half, half)
    plan = zoo("groq").plan("Make take_out return 300.")
    assert (plan.drafted_by, plan.steps_by) == ("", "")
    assert ["cut off" in notice for notice in plan.notices] == [True, True]


def test_thoughts_that_were_cut_off_do_not_decline_a_question(server, zoo):
    server.queue(Ended("Maybe NOT_IN_SOURCES, but let me", "length"))
    answer = zoo("openai").ask(QUESTION)
    assert (answer.status, answer.model) == ("answered", "")
    assert "cut off" in answer.notices[0]


def test_a_call_that_groq_refuses_is_run_if_it_can_be_read(server, zoo):
    server.queue(failed_call('{"name": "search_code", "arguments": {"q": "larder"}}'), FOUND)
    assert [place.path for place in zoo("groq").ask(QUESTION).citations] == ["zoo/store.py"]


@pytest.mark.parametrize("stray", [failed_call(), Calls(LARDER)])
def test_a_call_where_no_tool_was_offered_is_asked_again(server, zoo, stray):
    server.queue(stray, GOOD)
    server.default = stray
    bench = zoo("groq", tool_rounds=0)
    assert bench.ask(QUESTION).model
    assert "kept calling tools" in bench.ask(QUESTION).notices[0]
    assert len(server.requests) == 5


@pytest.mark.parametrize(
    ("provider", "refusal"),
    [
        ("openai", Failure(400, "registry.ollama.ai/library/gemma does not support tools")),
        ("openai", Failure(404, "No endpoints found that support tool use.")),
        ("openai", Failure(500, "tools param requires --jinja flag")),
        ("openai", Failure(422, "Extra inputs are not permitted")),
        ("groq", Failure(400, "`tool calling` is not supported with this model")),
    ],
)
def test_a_server_that_refuses_tools_gets_the_text_form_from_then_on(
    provider, refusal, server, zoo
):
    server.queue(refusal, "search_code: larder", FOUND, GOOD)
    bench = zoo(provider)
    assert bench.ask(QUESTION).model and bench.ask(QUESTION).model
    assert [bool(request.tools) for request in server.requests] == [True, False, False, False]
    assert "search_code: <" in server.requests[3].prompt


def test_tools_are_also_described_until_a_server_shows_that_it_has_them(server, zoo):
    server.queue(Calls(LARDER), FOUND, GOOD)
    bench = zoo("openai")
    assert bench.ask(QUESTION).model and bench.ask(QUESTION).model
    assert ["search_code: <" in r.prompt for r in server.requests] == [True, False, False]


def test_a_server_that_refuses_a_tools_result_gets_it_as_evidence(server, zoo):
    server.queue(Calls(LARDER), Failure(400, "Unknown role: tool"), FOUND)
    assert [place.path for place in zoo("openai").ask(QUESTION).citations] == ["zoo/store.py"]
    assert [turn.role for turn in server.requests[2].messages] == ["system", "user"]


def test_a_users_templates_that_list_the_tools_still_work(server, zoo, tmp_path):
    own = {
        "answer_system.jinja": "{% for t in tools %}{{ t.name }}: {{ t.takes }} {% endfor %}",
        "answer_question.jinja": "{{ evidence }} {{ observations | join }}",
    }
    server.queue("search_code: larder", Calls(("list_calls", {"input": "feed"})), FOUND)
    assert zoo("groq", prompts=write(tmp_path / "prompts", own)).ask(QUESTION).model
    assert_no_undeclared_tool_is_named(server.requests)


def test_results_and_arguments_are_masked_and_kept_within_the_budget(provider, server, zoo):
    secret = 'password = "hunter2-x9"'
    tool = Tool(
        "read", "a name", "its text", lambda _: ToolResult(f"{secret}\n" + "A line.\n" * 2000)
    )
    server.queue(*[Calls(("read", {"input": f"{n} {secret}"}), ("read", {})) for n in range(4)])
    assistant = zoo(provider, prompt_tokens=600)._app.models.assistant(Task.MAP)

    assert len(explore(assistant, "Read.", [tool], LoopBudget(8, 10**6, 600))) == 8
    for request in server.requests[1:]:
        assert "password" in request.prompt and "hunter2" not in json.dumps(request.body)
        assert len(request.prompt) < 4 * 600
        assert [turn.role for turn in request.messages].count("tool") % 2 == 0

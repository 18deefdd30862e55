import pytest
from pydantic import BaseModel

from codeloupe.llm.assistant import BadReplyError
from codeloupe.llm.chat import Message, Usage
from codeloupe.llm.json_replies import loose_json
from codeloupe.llm.models import Task
from codeloupe.llm.prompts import PromptError, Prompts


class Count(BaseModel):
    count: int


def hello(limit):
    return [Message("user", "Hello")]


@pytest.mark.parametrize(
    "reply",
    [
        '{"count": 2}',
        'Sure [1]!\n```json\n{"count": 2,}\n```\nAnything else?',
        "{'count': 2",
        '{count: 2} {"other": 3}',
    ],
)
def test_json_is_found_in_a_sloppy_reply(reply):
    assert loose_json(reply) == {"count": 2}


def test_a_reply_of_the_wrong_shape_gets_one_retry_with_the_errors(model, bench):
    assistant = bench._app.models.assistant(Task.PLAN)
    model.queue('{"count": "many"}', '{"count": 4}', "no", "still no")

    assert assistant.structured(hello, Count) == Count(count=4)
    assert "count: Input should be a valid integer" in model.requests[1].messages[-1].text
    with pytest.raises(BadReplyError, match="twice"):
        assistant.structured(hello, Count)
    assert len(model.requests) == 4


def test_a_task_has_its_own_model_and_temperature_and_its_tokens_are_totalled(model, open_bench):
    models = open_bench(map_model="large", map_temperature=0.7)._app.models
    model.default = "Hi"
    for task in (Task.MAP, Task.MAP, Task.ANSWER):
        models.assistant(task).complete(hello)

    asked = [(r.body["model"], r.body["temperature"]) for r in model.requests]
    assert asked == [("large", 0.7), ("large", 0.7), ("test-model", 0.1)]
    totals = [(spent.task, spent.requests, spent.usage) for spent in models.totals()]
    assert totals == [("map", 2, Usage(200, 40)), ("answer", 1, Usage(100, 20))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_private_template_replaces_only_its_namesake(tmp_path, encoding):
    (tmp_path / "answer_system.jinja").write_text("Réponds: {{ no_answer }}\r\n", encoding)
    own, built_in = Prompts(tmp_path), Prompts()

    assert own.render("answer_system", no_answer="NON") == "Réponds: NON"
    assert own.render("answer_repair", failed=[]) == built_in.render("answer_repair", failed=[])
    assert own.fingerprint != built_in.fingerprint


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("answer_system", "a\n{% if %}", "answer_system.jinja, line 2 is broken"),
        ("answer_system", "{{ unknown }}", "answer_system.jinja is broken.*may use: no_answer"),
        pytest.param(
            "answer_system", "\0\1\2" * 9, "answer_system.jinja holds binary", id="binary"
        ),
        ("answer_sistem", "", "answer_sistem.jinja replaces no prompt"),
    ],
)
def test_a_broken_template_is_reported_by_name(tmp_path, name, text, told):
    (tmp_path / f"{name}.jinja").write_text(text)
    with pytest.raises(PromptError, match=told):
        Prompts(tmp_path).render("answer_system", no_answer="")

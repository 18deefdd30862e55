import json

import pytest

from codeloupe.answering.conversations import STORED_ANSWER
from tests.support.chat_server import Failure, Fault
from tests.support.files import write
from tests.support.judging import judging, statements_in

CODE = (
    "import math\n\n\ndef billed_days(hours):\n"
    '    """Billing of storage."""\n    return math.ceil(hours / 24)\n'
)
QUESTION = "How is billing of storage done?"
UP = "`billed_days` rounds the hours up to whole days [1]."
DOWN = "`billed_days` rounds the hours down to whole days [1]."
DIVIDES = "`billed_days` divides the stored hours into days [1]."
NIGHTLY = "`billed_days` turns hours into days for the nightly invoice [1]."

pytestmark = pytest.mark.usefixtures("default_judge")


def bare(*sentences):
    return [sentence.replace(" [1]", "") for sentence in sentences]


def judged(model):
    return [asked for request in model.requests if (asked := statements_in(request.messages))]


@pytest.fixture
def open_shop(model, open_bench, project):
    def open_one(*drafts, files=None, **settings):
        waiting = iter(drafts)
        model.default = judging(lambda _: next(waiting, drafts[-1]), ["down"], ["nightly"])
        bench = open_bench(embeddings=False, **settings)
        bench.ingest(write(project, files or {"billing.py": CODE}))
        return bench

    return open_one


def test_by_default_one_more_request_judges_the_answer(model, open_shop):
    answer = open_shop(f"{UP} {NIGHTLY}").ask(QUESTION)

    assert [(s.verdict, s.checked_by) for s in answer.prose] == [
        ("supported", "judge"),
        ("unconfirmed", ""),
    ]
    assert (len(model.requests), answer.usage.input_tokens, answer.notices) == (2, 200, ())


def test_the_judge_is_not_asked_when_nothing_is_in_doubt(model, open_shop):
    answer = open_shop("```python\nreturn math.ceil(hours / 24)\n```").ask(QUESTION)
    assert answer.model and len(model.requests) == 1


def test_unconfirmed_sentences_never_withhold_an_answer(model, open_shop):
    answer = open_shop(UP, judge=False, least_confidence=1).ask(QUESTION)
    assert answer.model and answer.prose[0].verdict == "unconfirmed"
    assert len(model.requests) == 1 and "judge is switched off" in answer.trace[-2].detail


@pytest.mark.parametrize("outcome", [Failure(429, retry_after="600"), "Looks fine to me."])
def test_a_failed_judge_costs_marks_and_a_notice_and_is_tried_next_time(model, open_shop, outcome):
    bench = open_shop(UP, least_confidence=1)
    model.default = lambda turns: outcome if statements_in(turns) else UP
    answer = bench.ask(QUESTION)

    assert answer.model and answer.prose[0].verdict == "unconfirmed"
    assert "did not judge the meaning of 1 sentence" in answer.notices[0]
    assert not bench.ask(QUESTION).cached_from


def test_only_the_repaired_sentence_is_judged_again(model, open_shop):
    answer = open_shop(f"{DIVIDES} {NIGHTLY} {DOWN}", f"{DIVIDES} {NIGHTLY} {UP}").ask(QUESTION)

    assert judged(model) == [bare(DIVIDES, NIGHTLY, DOWN), bare(UP)]
    assert [s.verdict for s in answer.prose] == ["supported", "unconfirmed", "supported"]
    correction = model.requests[2].messages[-1].text
    assert "down" in correction and "nightly" not in correction


def test_a_sentence_that_refers_to_a_removed_one_is_removed_and_listed(model, open_shop):
    those = "Those days come from the hours in `billed_days` [1]."
    answer = open_shop(f"{DIVIDES} {DOWN} {those}").ask(QUESTION)

    assert [s.text for s in answer.removed] == bare(DOWN, those) and "Those" not in answer.text
    assert answer.notices[1] == "1 sentence was removed for depending on removed text."
    assert len(judged(model)) == 1


def test_a_statement_with_no_passage_is_removed_without_being_called_false(open_shop):
    answer = open_shop(f"{UP}\n\nPenguins migrate across Antarctica in winter.").ask(QUESTION)
    assert answer.notices == ("1 sentence was removed for lack of a passage.",)


def test_a_repair_that_spoils_the_answer_is_not_used(open_shop):
    worse = f"{UP} {DOWN} `billed_days` calls `send_invoice` [1]."
    answer = open_shop(f"{DIVIDES} {DOWN}", worse).ask(QUESTION)
    assert answer.model and [s.text for s in answer.prose] == bare(DIVIDES)


def test_a_repair_is_sent_every_excerpt_that_the_draft_cites(model, open_shop):
    files = {f"billing{n}.py": CODE.replace("24", f"24{n}") for n in range(6)}
    draft = f"{UP.replace('[1]', '[6]')} It calls `send_invoice` [5][42]."
    question = "How does billed_days bill the hours of storage?"
    used = open_shop(UP, files=files, tool_rounds=0).ask(question).budget.used
    model.requests.clear()
    answer = open_shop(draft, files=files, prompt_tokens=used, judge=False).ask(question)

    first, repair = (request.messages[1].text for request in model.requests)
    assert repair.count("<evidence>") < first.count("<evidence>") == 6
    assert "[5] " in repair and "[6] " in repair
    assert any("Left out to make room" in step.detail for step in answer.trace)


def test_stopping_an_answer_closes_the_judges_request(model, open_shop):
    bench = open_shop(UP)
    model.queue(UP, Fault.SILENCE)
    job = bench._app.answerer.start(QUESTION, "all", "c", fresh=False)
    assert model.hanging.wait(30) and judged(model)
    job.cancel()
    assert model.abandoned.wait(30) and job.wait(30)
    assert bench.conversations.answers("c") == []


def test_answers_from_the_call_graph_and_the_map_are_labelled_computed(model, open_shop):
    files = {"billing.py": f"{CODE}\n\ndef fee(hours):\n    return billed_days(hours)\n"}
    bench = open_shop(UP, files=files)
    for question in ("Who calls billed_days?", "Give me an overview"):
        assert {s.checked_by for s in bench.ask(question).sentences} == {"computed"}
    assert model.requests == []


def test_an_answer_stored_without_the_newer_fields_opens_whole(open_shop):
    answer = open_shop(f"{UP} {DOWN}").ask(QUESTION)
    stored = STORED_ANSWER.dump_python(answer, mode="json")
    for sentence in stored["sentences"]:
        del sentence["checked_by"], sentence["lacks_evidence"], sentence["lacks_context"]

    opened = STORED_ANSWER.validate_json(json.dumps(stored))
    assert [s.text for s in (*opened.prose, *opened.removed)] == bare(UP, DOWN)

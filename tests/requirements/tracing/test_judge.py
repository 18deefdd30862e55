import json
import re

import pytest

from codeloupe import CodeloupeError
from codeloupe.llm.retries import ATTEMPTS
from tests.requirements.tracing.support import (
    BARCODE,
    FINE,
    LOANS,
    PASSWORD,
    REASONS,
    RENEW,
    STAFF,
    asked,
    judging,
    matrix,
    wait_until,
)
from tests.support.chat_server import MODEL, Failure, Fault

BUILT = [RENEW, FINE, PASSWORD]
RATE_LIMIT = [Failure(429)] * ATTEMPTS


@pytest.fixture
def judged(with_library, model, open_bench):
    return lambda **settings: open_bench(embeddings=False, **settings)


def by_model(rows):
    return [row.judged_by.partition(" on ")[0] for row in rows]


def texts_asked(model):
    return [[text for _, text, _ in asked(request.messages)] for request in model.requests]


def finished(bench):
    wait_until(lambda: not bench.reviews.judging("spec", "code").is_running)
    return bench.reviews.judging("spec", "code")


def test_one_request_judges_a_batch_and_is_not_repeated(judged, model):
    model.queue(judging())
    rows = judged().trace([*BUILT, BARCODE, STAFF])
    assert texts_asked(model) == [BUILT]
    assert by_model(rows) == [MODEL] * 3 + [""] * 2
    [sentence] = rows[0].reasoning
    assert REASONS[RENEW] in sentence.text
    assert sentence.citations == rows[0].evidence
    assert sentence.verdict == "unconfirmed"
    assert (rows[0].symbols, len(rows[0].tests)) == (("library/loans.py::renew_loan",), 1)
    assert judged().trace(BUILT) == rows[:3]
    assert len(model.requests) == 1


def citing(code, reason):
    """A model that finds the requirement met by the excerpt that has this code."""

    def reply(messages):
        pattern = rf"\[(\d+)] (?:(?!</evidence>).)*{re.escape(code)}"
        number = int(re.search(pattern, messages[1].text, re.DOTALL)[1])
        item = {"requirement": "A", "verdict": "met", "reason": f"{reason} [{number}]."}
        return json.dumps({"judgements": [item | {"links": [number]}]})

    return reply


def test_the_model_sees_the_helpers_and_constants_that_the_code_uses(judged, model):
    model.queue(judging())
    [row] = judged().trace(["The system shall refuse a third renewal."])
    assert [link.name for link in row.candidates] == ["renew_loan"]
    for used in ("def due_date(start):", "LOAN_DAYS = 21"):
        assert used in model.requests[0].messages[1].text


def test_a_judgement_follows_a_constant_that_moves_and_ends_when_it_changes(
    model, open_bench, tmp_path
):
    def traced(code):
        (tmp_path / "lending").mkdir(exist_ok=True)
        (tmp_path / "lending/loans.py").write_text(code)
        bench.ingest(tmp_path / "lending", name="lending")
        return bench.trace(["The system shall refuse a third renewal."], ["lending"])[0]

    bench = open_bench(embeddings=False)
    model.queue(citing("LOAN_DAYS = 21", "`LOAN_DAYS` is 21"), judging("not met"))
    assert traced(LOANS).evidence[0].start_line == 1
    assert traced(f"import os\n\n{LOANS}").evidence[0].start_line == 3
    assert len(model.requests) == 1
    assert traced(LOANS.replace("21", "14")).verdict == "none"


@pytest.mark.parametrize(
    "call",
    ["search_code: shelf mark", "view_file_snippet: shelves.py:1-2", "list_calls: shelf_mark"],
)
def test_the_model_can_look_further_and_link_what_it_finds(judged, model, call):
    found = citing("def shelf_mark", "`shelf_mark` joins `book.subject` and `book.author`")
    model.queue(judging("not met", look=[call]), found)
    [row] = judged().trace([RENEW.replace("2", "3")])
    assert (row.verdict, row.symbols) == ("evidence", ("library/shelves.py::shelf_mark",))
    assert row.missing_numbers == ()


def test_only_the_requirement_that_looks_further_is_asked_again(judged, model):
    def first(messages):
        reply = json.loads(judging()(messages))
        reply["judgements"][1]["look"] = ["view_file_snippet: tests/test_loans.py", "rm: -rf"]
        return json.dumps(reply)

    model.queue(first, *RATE_LIMIT, judging())
    state = judged().reviews.start_judging("spec", "code", wait=True)
    assert (state.done, texts_asked(model)[0], texts_asked(model)[-1]) == (3, BUILT, [FINE])
    prompt = model.requests[-1].messages[1].text
    assert "Tests and documents are not shown" in prompt
    assert "test_a_third_renewal" not in prompt


def test_looking_further_ends_with_its_rounds(judged, model):
    model.queue(*(judging(look=[f"search_code: {word}"]) for word in ("shelf", "fine", "salt")))
    assert by_model(judged(tool_rounds=2).trace([RENEW])) == [MODEL]
    prompts = [request.messages[1].text for request in model.requests]
    assert ["No more can be looked up" in prompt for prompt in prompts] == [False, False, True]


def test_the_model_can_overrule_a_lead(judged, model):
    model.queue(judging("not met", lacking="refuse to renew"), judging("partly", lacking="magic"))
    bench = judged()
    [denied], [partly] = bench.trace([RENEW]), bench.trace([FINE])
    assert (denied.verdict, denied.evidence, denied.tests) == ("none", (), ())
    assert "no code for “refuse to renew”" in denied.reason
    assert partly.verdict == "partial"
    assert "magic" not in partly.reason


def test_a_claim_that_fails_the_verifier_leaves_a_lead(judged, model):
    model.queue(judging(reason="`encrypt_password` encrypts it with AES-256"))
    [row] = judged().trace(["The system shall store the password of a member encrypted."])
    assert (row.judged_by, row.reasoning) == ("", ())
    assert row.verdict != "evidence"
    assert "this is a lead" in row.reason


def test_the_model_cannot_wave_a_wrong_number_through(judged, model):
    model.queue(judging(reason=REASONS[FINE]))
    [row] = judged().trace([FINE.replace("25", "40")])
    assert (row.verdict, by_model([row])) == ("partial", [MODEL])
    assert "does not have 40" in row.reason


def test_a_model_that_muddles_a_batch_is_asked_one_at_a_time(judged, model):
    model.queue("No idea.", '{"judgements": []}', judging(), "No.", "Still no.", judging())
    assert by_model(judged().trace(BUILT)) == [MODEL, "", MODEL]


def test_a_blocked_prompt_leaves_only_its_own_row_as_a_lead(judged, model):
    model.queue(Fault.BLOCKED, Fault.BLOCKED, judging(), judging())
    rows = judged(answer_tokens=300).trace([RENEW, FINE, PASSWORD, f"{FINE} Always."])
    assert by_model(rows[:3]) == ["", MODEL, MODEL]
    assert "blocked it, so this is a lead" in rows[0].reason
    assert list(map(len, texts_asked(model))) == [2, 1, 1, 2]


def test_a_requirement_too_long_for_the_prompt_does_not_stop_the_rest(judged, model):
    model.default = judging()
    rows = judged(prompt_tokens=1500).trace([f"{RENEW} " * 200, FINE])
    assert by_model(rows) == ["", MODEL]


def test_a_later_call_resumes_after_a_rate_limit(judged, model):
    model.queue(judging(), *RATE_LIMIT)
    rows = judged(answer_tokens=256).trace(BUILT)
    assert by_model(rows) == [MODEL, "", ""]
    assert "rate limit" in rows[1].reason
    assert rows[1].verdict == "evidence"

    model.requests.clear()
    model.default = judging()
    assert all(row.judged_by for row in judged().trace(BUILT))
    assert texts_asked(model) == [[FINE], [PASSWORD]]


def test_a_background_run_sits_out_a_rate_limit(judged, model):
    model.queue(judging(), *RATE_LIMIT, judging(), judging())
    bench = judged(answer_tokens=256)
    state = bench.reviews.start_judging("spec", "code", wait=True)
    assert (state.done, state.total, state.error) == (3, 3, "")
    assert [entry.basis for entry in matrix(bench).entries[:4]] == ["model"] * 3 + ["lead"]


def test_a_long_pause_is_shown_and_can_be_stopped_and_resumed(judged, model):
    model.queue(judging(), Failure(429, retry_after="600"))
    bench = judged(answer_tokens=256)
    bench.reviews.start_judging("spec", "code")
    wait_until(lambda: bench.reviews.judging("spec", "code").resumes_at)
    bench.reviews.stop_judging("spec", "code")
    assert (finished(bench).done, matrix(bench).judged) == (1, (1, 3))

    model.default = judging()
    bench.reviews.start_judging("spec", "code")
    assert (finished(bench).done, len(model.requests)) == (3, 4)


def test_a_pause_of_an_hour_ends_the_run_and_keeps_what_was_judged(judged, model):
    model.queue(judging(), Failure(429, retry_after="3600"))
    state = judged(answer_tokens=256).reviews.start_judging("spec", "code", wait=True)
    assert (state.done, state.is_running) == (1, False)
    assert "rate limit" in state.error


def test_stopping_interrupts_a_request_that_hangs(judged, model):
    model.queue(Fault.SILENCE)
    bench = judged()
    bench.reviews.start_judging("spec", "code")
    assert model.hanging.wait(90)
    bench.reviews.stop_judging("spec", "code")
    assert model.abandoned.wait(90)
    assert (finished(bench).done, finished(bench).error) == (0, "")


def test_a_rejected_key_stops_the_run_with_its_cause(judged, model):
    model.queue(Failure(401))
    bench = judged()
    bench.reviews.start_judging("spec", "code")
    assert "key" in finished(bench).error


def test_judging_needs_a_model(library):
    with pytest.raises(CodeloupeError, match="Choose a provider"):
        library.reviews.start_judging("spec", "code")

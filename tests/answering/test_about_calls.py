import pytest

from tests.answering.reading import request_of
from tests.support.files import write


@pytest.mark.parametrize(
    ("question", "intent", "symbols"),
    [
        ("Who calls `Flask.run()`?", "callers", ("`Flask.run()`",)),
        ("where is the function run called from", "callers", ("run",)),
        ("show me all the callers of a.py::run", "callers", ("a.py::run",)),
        ("What functions does run() call?", "callees", ("run()",)),
        ("How does main reach save?", "path", ("main", "save")),
        ("what breaks if run changes", "impact", ("run",)),
        ("What would break if I change the Store class?", "impact", ("Store",)),
        ("who calls the customer about a lost parcel", "search", ()),
    ],
)
def test_questions_about_calls_are_recognised(question, intent, symbols):
    request = request_of(question, defined=("run", "main", "save", "Store"))
    assert (request.intent, request.symbols) == (intent, symbols)


def test_each_caller_cites_the_line_of_its_call_and_no_model_is_asked(model, open_samples):
    answer = open_samples().ask("Who calls storage_fee_cents?")

    assert answer.text.startswith("`storage_fee_cents` has 2 callers")
    assert ["storage_fee_cents(" in place.text for place in answer.citations] == [True, True]
    assert f"```mermaid\n{answer.diagram}\n```" in answer.text
    assert model.requests == []


def test_callees_routes_and_impact(open_samples):
    bench = open_samples()
    assert "calls `sign_payload`" in bench.ask("What does WebhookPublisher.publish call?").text

    route = bench.ask("How does collect_parcel reach sign_payload?")
    assert [place.path.rpartition("/")[2] for place in route.citations] == [
        "routes.py",
        "pickups.py",
        "webhooks.py",
    ]
    assert "no route" in bench.ask("How does sign_payload reach collect_parcel?").text

    impact = bench.ask("What breaks if sign_payload changes?").text
    assert "POST /lockers/{locker_id}/pickups" in impact
    assert "test_a_pickup_sends_a_signed_webhook" in impact


def test_an_ambiguous_name_gets_a_choice_that_can_be_answered_in_words(open_samples):
    bench = open_samples()
    asked = bench.ask("Who calls send?", conversation="c")
    assert (asked.status, asked.intent, len(asked.choices)) == ("declined", "ambiguous", 5)

    answer = bench.ask("the SmsNotifier one", conversation="c")
    assert "may call, as an override, `SmsNotifier.send`" in answer.text
    assert "`SmsNotifier.send` has" in bench.ask("what does it call?", conversation="c").text


def test_the_same_id_in_two_sources_can_be_told_apart(runtime, bench, project):
    for name in ("new shop", "old"):
        bench.ingest(write(project / name, {"a.py": f"def fee(): ...\ndef {name[:3]}(): fee()\n"}))
    answers = [bench.ask(choice.question) for choice in bench.ask("who calls fee").choices]
    assert [answer.citations[0].source for answer in answers] == ["new shop", "old"]


def test_a_choice_among_a_sources_definitions_is_erased_with_it(bench, project):
    bench.ingest(write(project / "hush", {"a.py": "def fee(): ...", "b.py": "def fee(): ..."}))
    bench.ingest(write(project / "other", {"c.py": "def rate(): ..."}))
    assert bench.ask("who calls fee", conversation="c").choices
    catalog = bench._app.store.catalog
    assert [catalog.dependants(name).conversations for name in ("hush", "other")] == [1, 0]
    bench.remove("hush")
    assert bench.conversations.answers("c") == []


@pytest.mark.parametrize("typed", ["", "???"])
def test_a_reply_with_no_words_does_not_repeat_the_last_answer(bench, project, typed):
    bench.ingest(write(project, {"a.py": "def fee(): ...\ndef bill(): fee()\n"}))
    bench.ask("who calls fee", conversation="c")
    assert bench.ask(typed, conversation="c").intent == "ambiguous"


def test_a_constant_affects_what_names_it_and_their_callers(open_samples):
    answer = open_samples().ask("What breaks if MAX_FAILED_ATTEMPTS changes?").text
    assert "`register_failed_attempt` names `MAX_FAILED_ATTEMPTS`" in answer
    assert "`PickupService._refuse` calls `register_failed_attempt`" in answer


def test_a_name_that_nothing_calls_or_defines_falls_back_to_search(open_samples):
    bench = open_samples()
    assert "`register_failed_attempt` mentions it" in bench.ask("who uses locked_until").text
    assert bench.ask("who uses lockers?").intent == "search"

import pytest

from codeloupe.llm.chat import Message
from codeloupe.llm.tokens import count_messages
from codeloupe.verification.presentation import LEGEND
from tests.support.chat_server import Failure, Truncated
from tests.support.files import write
from tests.support.judging import judging

QUESTION = "How are webhooks signed?"
TRUE = "`sign_payload` signs a webhook body with HMAC-SHA256 [1]."
ALSO_TRUE = "It uses the courier's own secret [1]."
INVENTED = "Webhooks rotate hourly [42]."


def nodes(answer):
    names = [step.node for step in answer.trace]
    return names[names.index("assess") + 1 :]


@pytest.mark.parametrize("provider", ["groq", "gemini", "openai"])
def test_a_good_reply_costs_one_call_and_gets_its_locations(
    open_samples, server, monkeypatch, provider
):
    for name, value in server.environment(provider).items():
        monkeypatch.setenv(name, value)
    server.queue(f"{TRUE} {ALSO_TRUE}")
    answer = open_samples().ask(QUESTION)

    label = answer.citations[0].label
    assert label.startswith("parcel_service/messaging/webhooks.py:")
    assert answer.text == f"{TRUE[:-5]}. [{label}]† {ALSO_TRUE[:-5]}. [{label}]†\n\n{LEGEND}"
    assert nodes(answer) == ["fit_budget", "write", "verify", "respond"]
    assert (len(server.requests), answer.usage.input_tokens) == (1, 100)
    assert answer.budget.used <= answer.budget.limit == 4500


def test_a_bad_citation_gets_one_repair_with_the_reason(model, open_samples):
    model.queue(f"{TRUE} {INVENTED}", f"{TRUE} {ALSO_TRUE}")
    answer = open_samples().ask(QUESTION)

    assert "[42], which does not exist" in model.requests[1].messages[-1][1]
    assert nodes(answer)[2:] == ["verify", "repair", "verify_again", "respond"]
    assert (answer.removed, answer.notices, answer.usage.output_tokens) == ((), (), 40)


def test_what_fails_twice_is_removed_and_reported_and_never_streamed(model, open_samples):
    model.queue(*[f"{TRUE} {INVENTED} {ALSO_TRUE}"] * 3)
    events = list(open_samples().stream(QUESTION))
    answer = events[-1].answer

    assert len(model.requests) == 2
    assert "hourly" not in "".join(event.text for event in events)
    assert [sentence.text for sentence in answer.removed] == ["Webhooks rotate hourly."]
    assert answer.notices == ("1 sentence was removed as unsupported.",)


def test_with_too_little_left_the_evidence_is_shown_instead(model, open_samples):
    model.queue(*[f"{TRUE} {INVENTED} They use `rot13` [1]."] * 2)
    answer = open_samples().ask(QUESTION)

    assert (answer.status, answer.model, len(answer.removed)) == ("answered", "", 2)
    assert answer.is_quoted
    assert "rot13" not in answer.text
    assert "Too little" in answer.notices[0]


def test_a_sentence_that_shares_only_its_subject_with_the_evidence_is_removed(
    model, default_judge, open_samples
):
    model.default = judging(f"{TRUE} Webhooks rotate hourly [1].", rejects=["hourly"])
    assert [s.text for s in open_samples().ask(QUESTION).removed] == ["Webhooks rotate hourly."]


def test_with_no_evidence_the_model_is_not_called(model, open_samples):
    answer = open_samples().ask("How do I bake sourdough bread?")
    assert (answer.status, answer.citations, model.requests) == ("declined", (), [])


def test_the_model_may_decline(model, open_samples):
    model.queue("NOT_IN_SOURCES")
    answer = open_samples().ask(QUESTION)
    assert (answer.status, len(answer.nearest)) == ("declined", 3)


def test_a_provider_error_is_short_and_safe_and_the_evidence_remains(
    model, open_samples, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    model.queue(Failure(401, "Bad key sk-very-secret"))
    answer = open_samples().ask(QUESTION)

    assert "sign_payload" in answer.text
    assert "key" in answer.notices[0]
    assert "very-secret" not in repr(answer)


def test_a_provider_with_no_key_says_what_to_set(open_samples):
    answer = open_samples(provider="groq").ask(QUESTION)
    assert answer.status == "answered"
    assert "GROQ_API_KEY" in answer.notices[0]


def test_a_failed_repair_keeps_what_passed(model, open_samples):
    model.queue(f"{TRUE} {INVENTED}", Failure(400, "no"))
    answer = open_samples().ask(QUESTION)
    assert answer.model and "HMAC" in answer.text and "hourly" not in answer.text


def test_a_prompt_that_is_too_large_for_the_provider_is_shrunk(model, open_samples):
    model.queue(Failure(413, "Request too large"), TRUE)
    answer = open_samples().ask(QUESTION)

    first, second = (len(request.prompt) for request in model.requests)
    assert second < first
    assert answer.model and answer.budget.dropped


def test_half_a_sentence_is_not_shown(model, open_samples):
    model.queue(Truncated(f"{TRUE} The webhook body is"))
    answer = open_samples().ask(QUESTION)
    assert len(answer.sentences) == 1
    assert "cut off" in answer.notices[0]


def test_a_reply_cut_off_in_its_first_sentence_leaves_no_scrap(model, open_samples):
    model.queue(Truncated("Webhooks are signed with"))
    answer = open_samples().ask(QUESTION)
    assert "Sentences: 0. Failed: 0." in [step.detail for step in answer.trace]


def test_history_is_sent_and_every_prompt_keeps_to_the_budget(model, open_samples):
    model.queue(TRUE, f"{TRUE} {INVENTED}", TRUE)
    bench = open_samples(prompt_tokens=1800)
    bench.ask(QUESTION, conversation="c")
    bench.ask("which secret does it use?", conversation="c")

    assert "which secret does sign_payload use?" in model.requests[1].prompt
    for request in model.requests:
        assert count_messages(Message(*message) for message in request.messages) <= 1800


def test_a_question_too_long_for_the_budget_is_never_cut(model, open_samples):
    answer = open_samples(prompt_tokens=400).ask("How are webhooks signed? " * 100)
    assert (model.requests, answer.status) == ([], "answered")
    assert "CODELOUPE_PROMPT_TOKENS" in answer.notices[0]


def test_a_repair_that_gives_up_leaves_the_first_draft_standing(model, open_samples):
    model.queue(f"{TRUE} {ALSO_TRUE} {INVENTED}", "NOT_IN_SOURCES")
    answer = open_samples().ask(QUESTION)
    assert "HMAC" in answer.text and answer.model and len(answer.removed) == 1


@pytest.mark.parametrize("removed", [False, True])
def test_an_update_or_removal_while_the_model_writes(model, runtime, bench, project, removed):
    def interfere(messages):
        (project / "a.py").rename(project / "b.py")
        bench.remove("project") if removed else bench.ingest(project)
        return "`feed` feeds the quokka [1]."

    bench.ingest(write(project, {"a.py": 'def feed():\n    """Feeds the quokka."""\n'}))
    model.queue(interfere)
    answer = bench.ask("What feeds the quokka?", conversation="c")

    assert answer.text.startswith("`feed` feeds the quokka. [a.py:1-2]")
    assert len(bench.conversations.answers("c")) == (0 if removed else 1)

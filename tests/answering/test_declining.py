import pytest

from codeloupe import Workbench
from codeloupe.encoders.extractive_qa import EXTRACTIVE_QA
from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.encoders.reranker import RERANKER
from codeloupe.ingestion.samples import LIBRARY
from tests.support.files import pdf, write


@pytest.fixture
def with_pointer(with_samples, open_bench):
    EXTRACTIVE_QA.download()
    RERANKER.download()
    return open_bench(pointer=True, reranker=True)


def test_an_absent_feature_is_declined_with_what_was_sought(with_samples, open_bench):
    bench = open_bench()
    answer = bench.ask("How is the recipient notified on WhatsApp?", ["parcel-service"])

    assert (answer.status, answer.citations, len(answer.nearest)) == ("declined", (), 3)
    assert "`parcel-service`" in answer.text and "No code mentions `WhatsApp`" in answer.text
    present = bench.ask("What becomes of a parcel that nobody collects?", ["parcel-service"])
    assert len({place.path for place in present.citations if place.path.endswith(".py")}) >= 3


def test_a_model_may_try_a_doubtful_question_but_quotations_do_not(model, with_samples, open_bench):
    model.default = "Messages go through `send_whatsapp` [1]."
    answer = open_bench().ask("How is the recipient notified on WhatsApp?", ["parcel-service"])
    assert (answer.status, len(model.requests), len(answer.removed)) == ("declined", 2, 1)


@pytest.mark.parametrize(
    ("question", "path"),
    [("如何计算订单折扣", "orders.py"), ("how are backups rotated", "docs/operations.md")],
)
def test_what_a_comment_or_a_guide_answers_is_not_declined(open_bench, project, question, path):
    files = {f"part{n}.py": f"def step_{n}(): ...\n" for n in range(160)}
    files["orders.py"] = "def price():\n    # 如何计算订单折扣\n    return 1\n"
    files["docs/operations.md"] = "# Operations\n\nBackups are rotated every week.\n"
    bench = open_bench()
    bench.ingest(write(project, files))
    assert bench.ask(question).citations[0].path == path


def test_the_pointer_picks_the_stating_sentence_or_none(with_pointer):
    sentences = ["The ferry is green.", "It leaves at 7:15 each day.", "Dogs may come."]
    stated = EXTRACTIVE_QA.load().best_sentence("When does the ferry leave?", "Terms.", sentences)
    unstated = EXTRACTIVE_QA.load().best_sentence("Who is the captain?", "Terms.", sentences)
    assert stated.position == 1 and stated.margin > 0 > unstated.margin


def test_a_fact_leads_and_an_unstated_one_is_declined(with_pointer):
    answer = with_pointer.ask("How many lockers has the Authority bought?")
    assert answer.sentences[0].text.startswith("The Authority has bought 220 lockers")

    answer = with_pointer.ask("How much interest is paid on a late invoice?", ["rfp"])
    assert answer.status == "declined" and "none seems to state" in answer.text


def test_code_still_answers_beside_documents(with_pointer):
    answer = with_pointer.ask("How are webhooks signed?")
    assert answer.citations[0].path == "parcel_service/messaging/webhooks.py"


def test_only_documents_start_the_download_and_a_failure_is_told(
    home, project, monkeypatch, tmp_path
):
    def unavailable(progress):
        raise ModelUnavailableError("The model is not downloaded.")

    monkeypatch.setattr(EXTRACTIVE_QA, "download", unavailable)
    monkeypatch.setattr(EXTRACTIVE_QA, "_cached", lambda name: "")
    monkeypatch.setenv("CODELOUPE_POINTER", "true")
    with Workbench(home) as bench:
        assert bench.ingest(LIBRARY / "parcel-service" / "client").notices == ()
        report = bench.ingest(write(project, {"terms.pdf": pdf("The ferry leaves at noon.")}))
        assert report.notices == ("The model is not downloaded.",)
        assert bench.search("ferry")[0].path == "terms.pdf"

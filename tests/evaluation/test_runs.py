import csv
import io
import threading

import pytest

from codeloupe import CodeloupeError
from codeloupe.evaluation import reports
from codeloupe.evaluation.comparison import compare
from codeloupe.jobs import cancelled_by
from tests.evaluation.support import ABSENT, SHOP, STOCK, TAX, ended, golden_file
from tests.support.files import write


def test_a_run_is_scored_stored_and_exported(shop, run):
    wrong = {"question": "=How is money rounded to cents?", "expected": "notes.md"}
    done = run(TAX, ABSENT, wrong, {"question": STOCK["question"]})
    assert [case.outcome for case in done.cases] == ["passed", "passed", "missed", "unlabelled"]
    assert done.cases[2].reason == "No expected place is cited. Search found none in its first 10."
    metrics = done.metrics
    assert (metrics.ndcg_at_10, metrics.context_recall, metrics.context_precision) == (0.5,) * 3
    assert (metrics.passed_share, metrics.declined_share) == (2 / 3, 1 / 4)
    assert (metrics.faithfulness, metrics.tokens, metrics.judged_relevancy) == (1, 0, None)
    assert done.cases[0].scores.answer_relevancy == 1
    assert shop.evaluations.get_run(done.id) == done
    rows = list(csv.DictReader(io.StringIO(reports.as_csv(done).decode("utf-8-sig"))))
    assert [row["ndcg_at_10"] for row in rows] == ["1.0", "", "0.0", ""]
    assert rows[2]["question"].startswith("'=How")


def test_each_way_of_writing_a_place_is_understood(shop, project, run):
    odd = {"odd [x]/My notes.md": "Plums.\n", "LICENSE": "Pears.\n"}
    shop.ingest(write(project, SHOP | odd), "shop")
    right = [
        *("shop/tax.py", "tax.py", "shop\\tax.py:4-6", "./shop/tax.py#L5", "shop: shop/tax.py:4"),
        *("tax.py, lines 4-6", "tax.py::add_tax()", "`tax.py:4`", str(project / "shop/tax.py")),
    ]
    wrong = ["odd [x]/My notes.md", "odd [x]/My notes.md:1", "LICENSE", "stock.py::take_stock"]
    asked = [
        {"question": "What does add_tax do" + "?" * number, "expected": [place]}
        for number, place in enumerate(right + wrong)
    ]
    outcomes = [case.outcome for case in run(*asked).cases]
    assert outcomes == ["passed"] * len(right) + ["missed"] * len(wrong)


def test_a_case_that_cannot_be_measured_is_failed_and_in_no_mean(run):
    stale = ["gone.py", "tax.py:900", "tax.py::gone"]
    done = run(TAX, *({"question": f"Where is {place}?", "expected": place} for place in stale))
    assert (done.failed, done.questions) == (3, 4)
    assert (done.metrics.ndcg_at_10, done.metrics.passed_share) == (1, 1)
    causes = ["gone.py, which is in none", "only lines 1-11", "does not define"]
    for case, cause in zip(done.cases[1:], causes, strict=True):
        assert (case.outcome, case.scores.ndcg_at_10) == ("failed", None)
        assert cause in case.reason
    assert run({"question": "Why?", "expected": "gone.py"}).metrics.ndcg_at_10 is None


def test_a_misnamed_column_of_places_does_not_pass_in_silence(run):
    done = run({"question": TAX["question"], "where": "tax.py"})
    assert (done.metrics.ndcg_at_10, "search was not scored" in done.notices[0]) == (None, True)
    assert "Not read from golden.jsonl: “where”" in done.notices[1]


def test_ignored_files_neither_gain_nor_lose(run):
    asked = {"question": "counter opens on weekday mornings, shelf", "expected": "stock.py"}
    assert run(asked).metrics.ndcg_at_10 < run({**asked, "ignore": "*.md"}).metrics.ndcg_at_10 == 1


def test_a_question_that_looks_like_a_broken_pattern_is_still_scored(run):
    assert run({**TAX, "question": "tax on a price /(net/"}).metrics.context_recall == 1


def test_what_would_spoil_the_whole_run_is_refused_at_once(shop, tmp_path):
    file = golden_file(tmp_path, TAX)
    for golden, options, message in [
        ("nowhere.csv", {}, r"no golden set or file.*samples"),
        (tmp_path, {}, "Cannot read"),
        (file, {"sources": ["other"]}, "no source named"),
        (file, {"sources": []}, "No indexed source"),
        (file, {"judge": True}, "A judge needs a model"),
    ]:
        with pytest.raises(CodeloupeError, match=message):
            shop.evaluate(golden, **options)
    assert shop.evaluations.history() == []


def test_comparing_flags_regressions_and_keeps_new_questions_out_of_the_means(shop, project, run):
    hours = {"question": "When does the counter open?", "expected": "notes.md"}
    before = run(TAX, STOCK, hours, ABSENT)
    shop.ingest(write(project, SHOP | {"notes.md": "Nothing.\n"}), "shop")
    new = {"question": "How is money rounded?", "expected": "notes.md"}
    after = run(TAX, {**STOCK, "expected": "tax.py"}, hours, new)
    found = compare(before, after)
    assert [(pair.change, pair.question) for pair in found.pairs] == [
        ("regressed", hours["question"]),
        ("relabelled", STOCK["question"]),
        ("added", new["question"]),
        ("removed", ABSENT["question"]),
        ("same", TAX["question"]),
    ]
    assert (found.shared, found.before.passed_share, found.after.passed_share) == (2, 1, 0.5)
    assert found.setup_after[0].startswith("shop at index")
    assert compare(after, before).pairs[0].change == "improved"


def test_a_stopped_run_is_compared_only_on_what_it_asked(shop, run, tmp_path):
    whole = run(TAX, STOCK, ABSENT)
    golden, stop = golden_file(tmp_path, TAX, STOCK, ABSENT), threading.Event()
    with cancelled_by(stop):
        stopped = shop.evaluations.run(golden, progress=lambda step: step.done and stop.set())
    for found in (compare(whole, stopped), compare(stopped, whole)):
        assert [pair.change for pair in found.pairs] == ["unmeasured", "unmeasured", "same"]
        assert (found.shared, found.before.passed_share, found.after.passed_share) == (1, 1, 1)
    assert stopped.notices[0] == "The run was stopped after 1 of 3 questions."
    latest = run(TAX, STOCK, ABSENT)
    assert shop.evaluations.baseline(latest).id == whole.id


def test_progress_counts_and_a_source_removed_meanwhile_stays_erased(shop, tmp_path):
    seen = []

    def progress(step):
        seen.append((step.done, step.total))
        if step.done == 2:
            shop.remove("shop")

    with pytest.raises(CodeloupeError, match=r"shop|removed"):
        shop.evaluations.run(golden_file(tmp_path, TAX, STOCK), "all", progress=progress)
    assert (seen, shop.evaluations.history()) == ([(0, 2), (1, 2), (2, 2)], [])


def test_a_job_drafts_a_set_for_a_source_that_has_none(shop):
    job = ended(shop, shop.evaluations.start_for_source("shop"))
    assert (job.status, job.done, job.total, job.error) == ("ready", 3, 3, "")
    assert (job.run.origins, job.run.metrics.passed_share) == (("generated",), 1)
    for call in (shop.evaluations.start_for_source, shop.evaluations.job):
        with pytest.raises(CodeloupeError, match="There is no"):
            call("other")
    shop.remove("shop")
    with pytest.raises(CodeloupeError, match="no source named"):
        shop.evaluations.job(job.id)

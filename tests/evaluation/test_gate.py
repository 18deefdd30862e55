"""The sample golden set gates CI. Each floor leaves room for a few questions to slip."""

from tests.evaluation.support import evaluator

FLOORS = {
    "passed_share": 0.73,
    "precision_at_3": 0.25,
    "ndcg_at_10": 0.7,
    "context_precision": 0.57,
    "context_recall": 0.88,
    "faithfulness": 1,
    "answer_relevancy": 0.6,
    "reference_recall": 0.75,
}


def test_the_samples_are_answered_well_enough(with_samples, open_bench):
    bench = open_bench()
    run = bench.evaluate("samples")
    misses = [f"{case.question.text} {case.reason}" for case in run.cases if case.reason]
    assert (run.failed, run.notices) == (0, ()), misses
    figures = {name: getattr(run.metrics, name) for name in FLOORS}
    assert {name: got for name, got in figures.items() if got < FLOORS[name]} == {}, misses
    assert 0.05 < run.metrics.declined_share < 0.34, misses
    for source in bench.sources():
        assert evaluator(bench).own_set(source.name).name == source.name

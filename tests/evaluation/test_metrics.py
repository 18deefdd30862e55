import random
from dataclasses import astuple

import pytest

from codeloupe.evaluation.labels import ExpectedPlace
from codeloupe.evaluation.metrics import ranking_scores
from codeloupe.evidence import Place


def scores(ranked, expected):
    """Each letter is a file, and each expected place a whole one."""

    def place(path):
        return Place(source="s", path=path, start_line=1, end_line=9)

    found = ranking_scores(
        [*map(place, ranked)], [ExpectedPlace([place(path)]) for path in expected]
    )
    return astuple(found)[:4]


@pytest.mark.parametrize(
    ("ranked", "expected", "right"),
    [
        ("axx", "a", (1 / 3, 1, 1, 1)),
        ("aaa", "a", (1, 1, 1, 1)),
        ("xa", "a", (1 / 3, 0.6309, 1 / 2, 1)),
        ("xaxb", "abc", (1 / 3, (0.6309 + 0.4307) / 2.1309, (1 / 2 + 2 / 4) / 2, 2 / 3)),
        ("a", "aa", (1 / 3, 1, 1, 1)),
        ("x" * 10 + "a", "a", (0, 0, 0, 0)),
        ("", "a", (0, 0, 0, 0)),
    ],
)
def test_ranking_scores_match_those_worked_out_on_paper(ranked, expected, right):
    assert scores(ranked, expected) == pytest.approx(right, abs=1e-4)


def test_a_question_with_no_expected_place_has_no_ranking_scores():
    assert scores("abc", "") == (None,) * 4


def test_scores_stay_in_range_and_a_wrong_first_hit_never_helps():
    chance = random.Random(1)
    for _ in range(300):
        ranked = "".join(chance.choices("abcdx", k=chance.randrange(10)))
        expected = chance.choices("abcd", k=chance.randint(1, 12))
        for good, worse in zip(
            scores(ranked, expected), scores("x" + ranked, expected), strict=True
        ):
            assert 0 <= worse <= good <= 1

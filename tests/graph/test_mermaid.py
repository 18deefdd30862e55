from itertools import permutations

import pytest

from codeloupe.graph.mermaid import escape, flowchart
from codeloupe.graph.model import Call, How
from codeloupe.graph.queries import GraphNode, Subgraph


def test_a_chart_shows_certainty_folds_and_namesakes() -> None:
    nodes = (
        GraphNode("a.py::run", 0, hidden_callers=1200),
        GraphNode("b.py::run", 1),
        GraphNode("c.py::end", 1),
    )
    calls = (
        Call("a.py::run", "b.py::run", "run", 1, How.IMPORT),
        Call("a.py::run", "c.py::end", "end", 2, How.OVERRIDE),
        Call("b.py::run", "c.py::end", "end", 3, How.NAME),
    )
    assert flowchart(Subgraph(nodes, calls)).split("\n    ") == [
        "flowchart LR",
        'n0["run<br>a.py"]',
        'n1["run<br>b.py"]',
        'n2["end"]',
        "n0 --> n1",
        "n0 -.-> n2",
        'n1 -.->|"guess"| n2',
        'n0in(["1,200 more callers"]) -.- n0',
        "style n0 stroke-width:3px",
    ]


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ('say"hi"', "say＂hi＂"),
        ("Box<T>", "Box#lt;T#gt;"),
        ("operator[]", "operator[]"),
        ("#private", "＃private"),
        ("`tick`", "ˋtickˋ"),
        ("$$x$$", "$＄x$＄"),
        ("a%%b", "a％％b"),
    ],
)
def test_marks_that_mermaid_acts_on_are_made_inert(name: str, label: str) -> None:
    assert escape(name) == label


def test_letters_of_any_script_stay_and_line_breaks_go() -> None:
    assert escape("計算\nСумма") == "計算 Сумма"


def test_a_large_graph_is_cut_to_what_mermaid_draws() -> None:
    names = [f"a.py::{'<' * 200}{number}" for number in range(60)]
    calls = tuple(Call(a, b, "f", 1, How.SCOPE) for a, b in permutations(names, 2))
    chart = flowchart(Subgraph(tuple(GraphNode(name, 1) for name in names), calls))
    assert 0 < chart.count("-->") <= 500
    assert len(chart) <= 50_000
    assert "more symbols not drawn" in chart

import pytest

from codeloupe.graph.model import Call, How, Links, qualified_name
from codeloupe.graph.queries import CallGraph, Direction, GraphNode, Relative, Subgraph
from codeloupe.graph.walks import Reached
from tests.graph.support import files_in, link_files

SOURCE = """
    === store.py
    class Store:
        def save(self): ...
    class Disk(Store):
        def save(self): write()
    class Ssd(Disk): ...
    def write(): ...
    === app.py
    from store import Ssd, Store
    def keep(store: Store): store.save()
    @app.post("/parcels")
    def create(): keep(None)
    def build(): return Ssd()
    def vague(thing): thing.save()
    === test_app.py
    from app import create
    def test_create(): create()
    === broken.py
    def f(:
        keep(]
"""


def graph_of(links: Links) -> CallGraph:
    return CallGraph(links, lambda path: path.startswith("test_"))


def graph_with(*edges: tuple[str, str, How]) -> CallGraph:
    return graph_of(Links(calls=tuple(Call(a, b, b, 1, how) for a, b, how in edges)))


@pytest.fixture(scope="module")
def graph() -> CallGraph:
    return graph_of(link_files(files_in(SOURCE)))


def routes(reached: list[Reached] | tuple[Reached, ...]) -> list[tuple[str, int, bool]]:
    return [(qualified_name(found.id), found.depth, found.possible) for found in reached]


def test_callers_stop_at_the_depth_and_say_what_is_merely_possible(graph: CallGraph) -> None:
    assert routes(graph.callers("store.py::write", 3)) == [
        ("Disk.save", 1, False),
        ("keep", 2, True),
        ("create", 3, True),
    ]
    assert routes(graph.callers("store.py::write", 3, possible=False)) == [("Disk.save", 1, False)]


def test_callees_come_with_the_call_that_reached_them(graph: CallGraph) -> None:
    (found,) = graph.callees("app.py::create")
    assert found.call == Call("app.py::create", "app.py::keep", "keep", 4, How.SCOPE)


def test_guesses_are_followed_only_on_request(graph: CallGraph) -> None:
    assert graph.callees("app.py::vague") == []
    assert len(graph.callees("app.py::vague", guesses=True)) == 2


def test_a_sure_route_beats_a_shorter_possible_one() -> None:
    graph = graph_with(("a", "c", How.OVERRIDE), ("a", "b", How.SCOPE), ("b", "c", How.SCOPE))
    assert [(r.id, r.depth, r.possible) for r in graph.callees("a", 2)] == [
        ("b", 1, False),
        ("c", 2, False),
    ]
    assert [[call.callee for call in path] for path in graph.paths("a", "c")] == [["b", "c"], ["c"]]
    assert graph.paths("c", "a") == []


def test_recursion_is_listed_and_cycles_end() -> None:
    graph = graph_with(("a", "a", How.SCOPE), ("a", "b", How.SCOPE), ("b", "a", How.SCOPE))
    assert [found.id for found in graph.callers("a", 1000)] == ["a", "b"]


def test_an_unknown_symbol_has_no_neighbours(graph: CallGraph) -> None:
    assert graph.callers("x::y") == graph.paths("x::y", "app.py::keep") == []
    assert graph.neighbourhood("x::y") == Subgraph((GraphNode("x::y", 0),), ())
    assert graph.impact("x::y").callers == ()
    assert graph_of(Links()).pagerank == {}


def test_a_hub_is_folded_and_shows_tests_last() -> None:
    callers = [f"test_{n}::t" for n in range(300)] + ["z::user"]
    graph = graph_with(*((c, "hub", How.SCOPE) for c in callers), ("hub", "leaf", How.SCOPE))
    hub, first, *rest = graph.neighbourhood("hub", 2, Direction.CALLERS, max_neighbours=5).nodes
    assert (hub, first.id, len(rest)) == (GraphNode("hub", 0, hidden_callers=296), "z::user", 4)
    assert len(graph.neighbourhood("hub", max_neighbours=99, max_nodes=10).nodes) <= 10


def test_any_depth_ends_where_the_graph_does() -> None:
    graph = graph_with(("a", "b", How.SCOPE))
    assert graph.neighbourhood("a", 10**30) == graph.neighbourhood("a", 1)


def test_the_inheritance_tree_goes_both_ways(graph: CallGraph) -> None:
    tree = graph.inheritance_tree("store.py::Disk")
    assert tree.bases == (Relative("store.py::Store", 1, "store.py::Disk"),)
    assert tree.subclasses == (Relative("store.py::Ssd", 1, "store.py::Disk"),)


def test_pagerank_favours_what_the_code_and_not_the_tests_call() -> None:
    tests = [(f"test_{n}::t", "tested", How.SCOPE) for n in range(9)]
    ranks = graph_with(("a", "core", How.SCOPE), ("b", "core", How.SCOPE), *tests).pagerank
    assert next(iter(ranks)) == "core"
    assert ranks["tested"] == ranks["a"]
    assert sum(ranks.values()) == pytest.approx(1)


def test_impact_reaches_an_override_through_its_base(graph: CallGraph) -> None:
    impact = graph.impact("store.py::Disk.save")
    assert routes(impact.callers) == [
        ("keep", 1, True),
        ("create", 2, True),
        ("test_create", 3, True),
    ]
    assert routes(impact.tests) == [("test_create", 3, True)]
    assert routes(impact.guesses) == [("vague", 1, True)]
    assert [entry.label for entry in impact.entry_points] == ["POST /parcels"]
    assert (impact.incomplete, impact.unresolved) == (("broken.py",), 1)
    assert impact.is_lower_bound


def test_impact_of_a_class_covers_members_subclasses_and_instances(graph: CallGraph) -> None:
    impact = graph.impact(["store.py::Store"], depth=1)
    assert {found.id for found in impact.callers} == {"app.py::keep", "app.py::build"}
    assert impact.subclasses == ("store.py::Disk", "store.py::Ssd")
    assert impact.overrides == ("store.py::Disk.save",)


def test_a_damaged_file_matters_only_to_what_it_mentions(graph: CallGraph) -> None:
    assert not graph.impact("app.py::build").is_lower_bound
    crashed = graph_of(link_files(files_in(SOURCE), failed=("crash.py",)))
    assert crashed.impact("app.py::build").incomplete == ("crash.py",)

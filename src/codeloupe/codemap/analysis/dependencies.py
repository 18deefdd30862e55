"""The arrows between nodes: their labels, their evidence, and which of them are drawn."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from codeloupe.codemap.analysis.code_index import CodeIndex, Edge, EdgeKind, is_public, stem_of
from codeloupe.codemap.analysis.conventions import ERRORS, concept_of, is_constructor
from codeloupe.codemap.analysis.display_names import listed
from codeloupe.codemap.analysis.elements import INDEX_FILE_STEMS, STEPS, is_overflow
from codeloupe.codemap.model import Arrow, MapNode, NodeType, Pattern, Role, Workflow
from codeloupe.graph.model import path_of, qualified_name

_EVIDENCE = 3
WIRING_EVIDENCE = 30
"""The lines kept for an arrow of requests, queries or templates."""
_MOST_INTO_ONE = 3
_WORKFLOWS_DRAWN = 2
# An import only says that something is used, so it is the label of last resort.
_WEIGHTS = {
    EdgeKind.REQUESTS: 1e3,
    EdgeKind.RENDERS: 4.0,
    EdgeKind.EXTENDS: 4.0,
    EdgeKind.CALLS: 1.0,
    EdgeKind.CREATES: 0.5,
    EdgeKind.USES: 0.2,
    EdgeKind.IMPORTS: 1e-6,
}

Steps = set[tuple[str, str]]
"""The ids of each caller and callee."""


def drawn_steps(workflows: Sequence[Workflow]) -> Steps:
    drawn = workflows[:_WORKFLOWS_DRAWN]
    return {pair for workflow in drawn for pair in pairwise(step.id for step in workflow.steps)}


def arrow(
    index: CodeIndex, source: str, target: str, name: str, edges: Sequence[Edge], steps: Steps
) -> Arrow:
    """Sum up edges as one arrow. Its label names workflow steps first and error types last."""
    by_kind: dict[EdgeKind, list[Edge]] = defaultdict(list)
    for edge in edges:
        by_kind[EdgeKind.CREATES if is_constructor(edge.used) else edge.kind].append(edge)
    on_workflow = {edge.used for edge in edges if (edge.user, edge.used) in steps}
    errors = set(filter(_is_error, {edge.used for edge in edges}))

    def priority(kind: EdgeKind) -> tuple[bool, float, EdgeKind]:
        count = sum(0.01 if edge.used in errors else 1 for edge in by_kind[kind])
        return any(edge.used in on_workflow for edge in by_kind[kind]), count * _WEIGHTS[kind], kind

    kind = max(by_kind, key=priority)
    first = {edge.used: edge for edge in reversed(by_kind[kind])}
    counts = Counter(edge.used for edge in by_kind[kind])

    def order(used: str) -> tuple[bool, bool, bool, int, str]:
        symbol = index.symbols.get(used)
        is_hidden = not (symbol and is_public(symbol))
        return used not in on_workflow, used in errors, is_hidden, -counts[used], used

    examples = [first[used] for used in sorted(counts, key=order)]
    names = list(dict.fromkeys(_name(edge, kind) for edge in examples))
    cited = examples[:_EVIDENCE]
    if kind in (EdgeKind.REQUESTS, EdgeKind.RENDERS):
        cited = sorted(by_kind[kind], key=lambda edge: order(edge.used))[:WIRING_EVIDENCE]
    return Arrow(
        source=source,
        target=target,
        target_name=name,
        label=f"{kind} {listed(names, 2)}",
        count=len({(edge.user_path, edge.line) for edge in edges}),
        evidence=tuple(dict.fromkeys(index.excerpt(t.user_path, _line(index, t)) for t in cited)),
    )


def main_flow(
    nodes: Sequence[MapNode], layer_order: Sequence[str], workflows: Sequence[Workflow] = ()
) -> tuple[Arrow, ...]:
    """The arrows to draw: the workflows' steps, and each node's strongest in and out."""
    owner = {path: node.id for node in nodes for path in node.files}
    on_workflow = {
        (owner.get(path_of(a)), owner.get(path_of(b))) for a, b in drawn_steps(workflows)
    }
    depth = {node.id: layer_order.index(node.layer) for node in nodes}
    orchestrators = {node.id for node in nodes if node.semantics.role is Role.ORCHESTRATOR}
    arrows = [a for node in nodes for a in node.semantics.dependencies if a.target in depth]

    def strength(a: Arrow) -> float:
        drop = depth[a.target] - depth[a.source]
        nearness = 0.1 if drop < 0 else 0.6 if drop == 0 else 1 / drop**1.5
        proof = 0.3 if a.label.startswith(EdgeKind.IMPORTS) else 1
        return float(a.count * nearness * proof * (3 if a.source in orchestrators else 1))

    one_way: dict[frozenset[str], Arrow] = {}
    for each in sorted(arrows, key=lambda a: (-strength(a), a.source, a.target)):
        ends = (each.source, each.target)
        if (
            ends in on_workflow and ends[::-1] not in on_workflow
        ):  # it wins over a stronger way back
            one_way[frozenset(ends)] = each
        one_way.setdefault(frozenset(ends), each)
    ranked = list(one_way.values())
    downward = [a for a in ranked if depth[a.target] >= depth[a.source]]
    chosen = list({a.target: a for a in reversed(downward) if depth[a.target]}.values())
    for each in downward:
        is_crowded = sum(a.target == each.target for a in chosen) >= _MOST_INTO_ONE
        is_first_out = all(a.source != each.source for a in chosen)
        has_room = len(chosen) < len(nodes) + 2 and each.count >= ranked[0].count / 8
        is_slight = depth[each.source] == depth[each.target] and each.count < _EVIDENCE
        if not is_crowded and not is_slight and (is_first_out or has_room):
            chosen += [each] * (each not in chosen)
    chosen += [a for a in ranked if (a.source, a.target) in on_workflow and a not in chosen]
    for each in ranked:  # no node with a dependency is left unconnected
        if not {each.source, each.target} <= {end for a in chosen for end in (a.source, a.target)}:
            chosen.append(each)
    return tuple(sorted(chosen, key=lambda a: (depth[a.source], -a.count, a.source, a.target)))


def flow_between_bands(nodes: Sequence[MapNode]) -> list[Arrow]:
    """The strongest few arrows into each node from the other bands."""
    bands = {node.id: node.layer for node in nodes}
    into: dict[str, list[Arrow]] = defaultdict(list)
    for each in (a for node in nodes for a in node.semantics.dependencies):
        if bands.get(each.target, bands[each.source]) != bands[each.source]:
            into[each.target].append(each)
    ranked = (sorted(held, key=lambda a: (-a.count, a.source)) for held in into.values())
    return [each for held in ranked for each in held[: _MOST_INTO_ONE + 1]]


def layer_flow(
    nodes: Sequence[MapNode], order: Sequence[str], pattern: Pattern
) -> tuple[Arrow, ...]:
    """The arrows of an inner layer. Steps get only their sequence, a registry its bases."""
    nodes = [node for node in nodes if not is_overflow(node)]
    arrows = [arrow for node in nodes for arrow in node.semantics.dependencies]
    if any(node.type is NodeType.TABLE for node in nodes):
        return tuple(a for a in arrows if any(a.target == node.id for node in nodes))
    if STEPS in order:
        steps = set(pairwise(node.id for node in nodes if node.layer == STEPS))
        return tuple(a for a in arrows if (a.source, a.target) in steps)
    if pattern is Pattern.REGISTRY:
        ids = {node.id for node in nodes}
        found = [a for a in arrows if a.target in ids and a.label.startswith(EdgeKind.EXTENDS)]
        return tuple(found) if len(found) <= 2 * _MOST_INTO_ONE else ()
    return main_flow(nodes, order)


def _is_error(used: str) -> bool:
    return concept_of(qualified_name(used).partition(".")[0]) is ERRORS


def _name(edge: Edge, kind: EdgeKind) -> str:
    if edge.name:
        return edge.name
    if kind is EdgeKind.IMPORTS:
        stem = stem_of(edge.used_path)
        return (
            stem_of(edge.used_path.rpartition("/")[0]) or stem if stem in INDEX_FILE_STEMS else stem
        )
    name = qualified_name(edge.used)
    return name.rpartition(".")[0] if is_constructor(edge.used) else name


def _line(index: CodeIndex, edge: Edge) -> int:
    return (
        index.naming_line(index.symbols[edge.user]) if edge.kind is EdgeKind.EXTENDS else edge.line
    )

"""Dependencies between parts, each with the lines that prove it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from codeloupe.codemap.model import Arrow, MapNode, Pattern, Role, Workflow
from codeloupe.codemap.parts import FRONT_STEMS, STEPS, is_overflow
from codeloupe.codemap.survey import Survey, Tie, Use, is_public, stem_of
from codeloupe.codemap.vocabulary import ERRORS, concept_of, is_constructor, listed
from codeloupe.graph.model import path_of, qualified_name

_EVIDENCE = 3
_MOST_INTO_ONE = 3
_WORKFLOWS_DRAWN = 2
# An import only says that something is used, so it is the label of last resort.
_WEIGHTS = {Use.EXTENDS: 4.0, Use.CALLS: 1.0, Use.CREATES: 0.5, Use.IMPORTS: 1e-6}

Steps = set[tuple[str, str]]
"""The ids of each caller and callee."""


def drawn_steps(workflows: Sequence[Workflow]) -> Steps:
    drawn = workflows[:_WORKFLOWS_DRAWN]
    return {pair for workflow in drawn for pair in pairwise(step.id for step in workflow.steps)}


def arrow(
    survey: Survey, source: str, target: str, name: str, ties: Sequence[Tie], steps: Steps
) -> Arrow:
    """Its label begins with a workflow's step if it can, and with an error only if it must."""
    by_use: dict[Use, list[Tie]] = defaultdict(list)
    for tie in ties:
        by_use[Use.CREATES if is_constructor(tie.used) else tie.use].append(tie)
    walked = {tie.used for tie in ties if (tie.user, tie.used) in steps}
    errors = set(filter(_is_error, {tie.used for tie in ties}))

    def telling_of(use: Use) -> tuple[bool, float, Use]:
        count = sum(0.01 if tie.used in errors else 1 for tie in by_use[use])
        return any(tie.used in walked for tie in by_use[use]), count * _WEIGHTS[use], use

    use = max(by_use, key=telling_of)
    first = {tie.used: tie for tie in reversed(by_use[use])}
    counts = Counter(tie.used for tie in by_use[use])

    def order(used: str) -> tuple[bool, bool, bool, int, str]:
        symbol = survey.symbols.get(used)
        is_hidden = not (symbol and is_public(symbol))
        return used not in walked, used in errors, is_hidden, -counts[used], used

    telling = [first[used] for used in sorted(counts, key=order)]
    names = list(dict.fromkeys(_name(tie, use) for tie in telling))
    return Arrow(
        source=source,
        target=target,
        target_name=name,
        label=f"{use} {listed(names, 2)}",
        count=len({(tie.user_path, tie.line) for tie in ties}),
        evidence=tuple(
            dict.fromkeys(
                survey.excerpt(t.user_path, _line(survey, t)) for t in telling[:_EVIDENCE]
            )
        ),
    )


def main_flow(
    nodes: Sequence[MapNode], layer_order: Sequence[str], workflows: Sequence[Workflow] = ()
) -> tuple[Arrow, ...]:
    """Few enough to read: the workflows' way, and each node's strongest arrow in and out."""
    owner = {path: node.id for node in nodes for path in node.files}
    walked = {(owner[path_of(a)], owner[path_of(b)]) for a, b in drawn_steps(workflows)}
    depth = {node.id: layer_order.index(node.layer) for node in nodes}
    directing = {node.id for node in nodes if node.semantics.role is Role.ORCHESTRATOR}
    arrows = [a for node in nodes for a in node.semantics.dependencies if a.target in depth]

    def strength(a: Arrow) -> float:
        drop = depth[a.target] - depth[a.source]
        nearness = 0.1 if drop < 0 else 0.6 if drop == 0 else 1 / drop**1.5
        proof = 0.3 if a.label.startswith(Use.IMPORTS) else 1
        return float(a.count * nearness * proof * (3 if a.source in directing else 1))

    one_way: dict[frozenset[str], Arrow] = {}
    for each in sorted(arrows, key=lambda a: (-strength(a), a.source, a.target)):
        ends = (each.source, each.target)
        if ends in walked and ends[::-1] not in walked:  # it wins over a stronger way back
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
    chosen += [a for a in ranked if (a.source, a.target) in walked and a not in chosen]
    for each in ranked:  # nothing that has a tie is left floating
        if not {each.source, each.target} <= {end for a in chosen for end in (a.source, a.target)}:
            chosen.append(each)
    return tuple(sorted(chosen, key=lambda a: (depth[a.source], -a.count, a.source, a.target)))


def layer_flow(
    nodes: Sequence[MapNode], order: Sequence[str], pattern: Pattern
) -> tuple[Arrow, ...]:
    """Where the bands already tell the story, arrows only add the steps or the few bases."""
    nodes = [node for node in nodes if not is_overflow(node)]
    arrows = [arrow for node in nodes for arrow in node.semantics.dependencies]
    if STEPS in order:
        steps = set(pairwise(node.id for node in nodes if node.layer == STEPS))
        return tuple(a for a in arrows if (a.source, a.target) in steps)
    if pattern is Pattern.REGISTRY:
        ids = {node.id for node in nodes}
        found = [a for a in arrows if a.target in ids and a.label.startswith(Use.EXTENDS)]
        return tuple(found) if len(found) <= 2 * _MOST_INTO_ONE else ()
    return main_flow(nodes, order)


def _is_error(used: str) -> bool:
    return concept_of(qualified_name(used).partition(".")[0]) is ERRORS


def _name(tie: Tie, use: Use) -> str:
    if use is Use.IMPORTS:
        stem = stem_of(tie.used_path)
        return stem_of(tie.used_path.rpartition("/")[0]) or stem if stem in FRONT_STEMS else stem
    name = qualified_name(tie.used)
    return name.rpartition(".")[0] if is_constructor(name) else name


def _line(survey: Survey, tie: Tie) -> int:
    return survey.naming_line(survey.symbols[tie.user]) if tie.use is Use.EXTENDS else tie.line

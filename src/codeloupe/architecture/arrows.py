"""Dependencies between parts, each with the lines that prove it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from codeloupe.architecture.model import Arrow, Node
from codeloupe.architecture.parts import FRONT_STEMS
from codeloupe.architecture.survey import Survey, Tie, Use, is_public, stem_of
from codeloupe.architecture.vocabulary import is_constructor, listed
from codeloupe.graph.model import qualified_name

_EVIDENCE = 3


def arrow(survey: Survey, source: str, target: str, name: str, ties: Sequence[Tie]) -> Arrow:
    by_use: dict[Use, list[Tie]] = defaultdict(list)
    for tie in ties:
        by_use[Use.CREATES if is_constructor(tie.used) else tie.use].append(tie)
    # An import only says that something is used, so it is the label of last resort.
    weights = {Use.EXTENDS: 4.0, Use.CALLS: 1.0, Use.CREATES: 0.5, Use.IMPORTS: 1e-6}
    use = max(by_use, key=lambda use: (len(by_use[use]) * weights[use], use))
    first = {tie.used: tie for tie in reversed(by_use[use])}
    counts = Counter(tie.used for tie in by_use[use])

    def order(used: str) -> tuple[bool, int, str]:
        symbol = survey.symbols.get(used)
        return not (symbol and is_public(symbol)), -counts[used], used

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


def main_flow(nodes: Sequence[Node], layer_order: Sequence[str]) -> tuple[Arrow, ...]:
    """Few enough to read: each node's strongest arrow in, and its strongest out."""
    depth = {node.id: layer_order.index(node.layer) for node in nodes}
    arrows = {
        (a.source, a.target): a
        for node in nodes
        for a in node.semantics.dependencies
        if a.target in depth
    }

    def strength(a: Arrow) -> float:
        drop = depth[a.target] - depth[a.source]
        nearness = 0.15 if drop < 0 else 1 if drop <= 1 else 0.5 / drop
        return a.count * nearness * (0.3 if a.label.startswith(Use.IMPORTS) else 1)

    ranked = sorted(arrows.values(), key=lambda a: (-strength(a), a.source, a.target))
    one_way: dict[frozenset[str], Arrow] = {}
    for each in ranked:
        one_way.setdefault(frozenset((each.source, each.target)), each)
    ranked = list(one_way.values())
    downward = [a for a in ranked if depth[a.target] >= depth[a.source]]
    kept = {a.target: a for a in reversed(downward)}.values()
    chosen = {*kept, *{a.source: a for a in reversed(downward)}.values()}
    for each in ranked:
        joined = {end for a in chosen for end in (a.source, a.target)}
        if not {each.source, each.target} <= joined or (
            len(chosen) < len(nodes) + 2 and each in downward
        ):
            chosen.add(each)
    return tuple(sorted(chosen, key=lambda a: (depth[a.source], -a.count, a.source, a.target)))


def _name(tie: Tie, use: Use) -> str:
    if use is Use.IMPORTS:
        stem = stem_of(tie.used_path)
        return stem_of(tie.used_path.rpartition("/")[0]) or stem if stem in FRONT_STEMS else stem
    name = qualified_name(tie.used)
    return name.rpartition(".")[0] if is_constructor(name) else name


def _line(survey: Survey, tie: Tie) -> int:
    return survey.naming_line(survey.symbols[tie.user]) if tie.use is Use.EXTENDS else tie.line

"""The nodes of data stores, tables and services, and the arrows that lead to them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from codeloupe.codemap.analysis.client_libraries import Access
from codeloupe.codemap.analysis.code_index import CodeIndex
from codeloupe.codemap.analysis.dependencies import WIRING_EVIDENCE
from codeloupe.codemap.analysis.display_names import listed
from codeloupe.codemap.analysis.resources import READS, WRITES, Resource
from codeloupe.codemap.analysis.workflows import TracedWorkflow
from codeloupe.codemap.model import Arrow, MapNode, NodeType, Position, Risk, Role, Semantics
from codeloupe.text.markdown import as_name
from codeloupe.text.wording import counted

_MANY_FILES = 3


def access_arrow(
    index: CodeIndex, source: str, resource: Resource, accesses: Sequence[Access]
) -> Arrow:
    """Its label tells of queries or calls if there are any, and else of imports."""
    verbs = {access.verb for access in accesses}
    told = [verb for verb in (READS, WRITES) if verb in verbs] or [min(verbs)]
    shown = [access for access in accesses if access.verb in told]
    names = [name for name, _ in Counter(access.name for access in shown).most_common()]
    shown.sort(key=lambda access: (names.index(access.name), access.path, access.line))
    lines = list(dict.fromkeys((access.path, access.line) for access in (*shown, *accesses)))
    return Arrow(
        source=source,
        target=resource.id,
        target_name=resource.name,
        label=f"{'queries' if len(told) > 1 else told[0]} {listed(names, 2)}",
        count=len(lines),
        evidence=tuple(index.excerpt(*line) for line in lines[:WIRING_EVIDENCE]),
    )


def resource_node(
    index: CodeIndex,
    resource: Resource,
    component_names: Mapping[str, str],
    traced: Sequence[TracedWorkflow],
) -> MapNode:
    """`component_names` holds the name of each file's component."""
    accesses = resource.accesses
    users = Counter(component_names[access.path] for access in accesses)
    names = [as_name(name) for name, _ in users.most_common()]
    symbols = {access.symbol for access in accesses}
    workflows = tuple(each.workflow for each in traced if not each.reached.isdisjoint(symbols))
    files = len({access.path for access in accesses})
    facts = [f"It is used in {counted(files, 'file')}." if files else "No code was seen to use it."]
    if workflows:
        facts.append(f"{len(workflows)} of {counted(len(traced), 'key workflow')} can reach it.")
    is_written = any(access.verb == WRITES for access in accesses)
    facts += ["The code writes to it."] * is_written
    points = is_written + (files >= _MANY_FILES or len(workflows) > len(traced) / 2)
    is_service = resource.type is NodeType.SERVICE
    return MapNode(
        id=resource.id,
        name=resource.name,
        type=resource.type,
        layer="",
        location=resource.location,
        files=[],
        lines=0,
        objective=resource.about[0].text,
        landmarks=(),
        semantics=Semantics(
            role=Role.SINK if is_service else Role.REPOSITORY,
            business_context=" ".join(each.text for each in resource.about),
            business_significance=f"It is used by {listed(names, 3)}." if names else "",
            flow_position=Position.OUTPUT if is_service else Position.STORAGE,
            risk=(Risk.LOW, Risk.MEDIUM, Risk.HIGH)[points],
            risk_facts=tuple(facts),
            dependencies=tuple(_relations(index, resource)),
            impacted_workflows=workflows,
            evidence=tuple(dict.fromkeys(p for each in resource.about for p in each.evidence)),
        ),
        history=None,
        definition=None,
    )


def _relations(index: CodeIndex, resource: Resource) -> Iterator[Arrow]:
    if not (table := resource.table):
        return
    for other in sorted({relation.table for relation in table.relations} - {table.name}):
        keys = [r.column for r in table.relations if r.table == other and r.column]
        places = [index.excerpt(c.path, c.line) for c in table.columns if c.name in keys]
        yield Arrow(
            source=resource.id,
            target=f"table:{other}",
            target_name=other,
            label=f"refers to {other} by {listed(keys, 2)}" if keys else f"has many of {other}",
            count=len(places) or 1,
            evidence=tuple(places) or resource.about[0].evidence,
        )

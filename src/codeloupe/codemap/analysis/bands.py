"""Assigns each node to a horizontal band of the diagram. Work flows from the top down."""

from collections import Counter
from collections.abc import Sequence

from codeloupe.codemap.analysis.code_index import stem_of
from codeloupe.codemap.analysis.conventions import (
    CORE_LOGIC,
    ERRORS,
    LANGUAGES,
    MIDDLEWARE,
    MODEL,
    TESTING,
    UTILITIES,
)
from codeloupe.codemap.analysis.elements import OTHER, PUBLIC_API
from codeloupe.codemap.analysis.semantics import ElementMetrics
from codeloupe.codemap.model import MapNode, Role

INTERFACE, CORE, SUPPORTING, FOUNDATION = LAYERS = ("Interface", "Core", "Supporting", "Foundation")
_BANDS = ("Top level", "Middle", "Building blocks", "Standalone")


_PLUGGED_IN = (Role.REPOSITORY, Role.ADAPTER, Role.SINK, Role.STRATEGY, Role.TRANSFORMER)


def layers_of(facts: Sequence[ElementMetrics], nodes: Sequence[MapNode]) -> dict[str, str]:
    """The architectural layer of each component, by its id."""
    found = {n.id: _layer(f, n.semantics.role) for f, n in zip(facts, nodes, strict=True)}
    if CORE not in found.values():
        inner = [n for n in nodes if found[n.id] != FOUNDATION and n.semantics.role != Role.GATEWAY]
        if inner:
            found[max(inner, key=lambda node: node.lines).id] = CORE
    return found


def _layer(facts: ElementMetrics, role: Role | None) -> str:
    outward, concept = facts.instability, facts.concept
    if role is Role.GATEWAY or concept is TESTING:
        return INTERFACE
    if concept is UTILITIES or (concept in (MODEL, ERRORS) and outward < 0.4):
        return FOUNDATION
    directs = role is Role.ORCHESTRATOR and (concept or facts.workflows or not facts.all_workflows)
    if directs or concept is CORE_LOGIC or facts.leads_main_workflow:
        return CORE
    if concept in (MIDDLEWARE, ERRORS, LANGUAGES) or facts.element.kind == OTHER:
        return SUPPORTING
    if facts.family and not facts.users:  # plug-ins, which are called through their base
        return SUPPORTING
    is_large = facts.share_of_code >= (0.25 if role in _PLUGGED_IN else 0.12)
    is_offered = len(facts.entries) >= 5 or (PUBLIC_API in facts.users and role is None)
    is_offered &= role not in (Role.STRATEGY, Role.TRANSFORMER)
    if not facts.users or (outward >= 0.75 and role not in _PLUGGED_IN):
        return INTERFACE if facts.used or facts.entries else SUPPORTING
    if is_offered and outward >= 0.5 and role is not Role.DISPATCHER and not is_large:
        return INTERFACE
    if role is Role.DISPATCHER or (is_large and len(facts.users) >= 3):
        return CORE
    is_private = stem_of(facts.element.id).startswith("_")
    if outward >= 0.4 and role not in _PLUGGED_IN and not facts.family and not is_private:
        return CORE
    return FOUNDATION if outward < 0.15 and len(facts.users) >= 5 else SUPPORTING


def band_of(nodes: Sequence[MapNode]) -> tuple[dict[str, str], tuple[str, ...]]:
    """Within a component, by whether each node mostly uses its neighbours or is used by them."""
    ids = {node.id for node in nodes}
    out: Counter[str] = Counter()
    into: Counter[str] = Counter()
    for arrow in (a for node in nodes for a in node.semantics.dependencies if a.target in ids):
        out[arrow.source] += min(arrow.count, 5)
        into[arrow.target] += min(arrow.count, 5)

    def band(name: str) -> str:
        if not (total := out[name] + into[name]):
            return _BANDS[3]
        return _BANDS[0 if out[name] > 0.75 * total else 1 if out[name] > 0.25 * total else 2]

    found = {node.id: band(node.id) for node in nodes}
    return found, tuple(name for name in _BANDS if name in found.values())

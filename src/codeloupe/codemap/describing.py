"""From parts to nodes with the seven fields, the same way at every depth."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from codeloupe.codemap import semantics
from codeloupe.codemap.arrows import arrow, drawn_steps
from codeloupe.codemap.history import Log
from codeloupe.codemap.model import MapNode, NodeType, Semantics
from codeloupe.codemap.parts import (
    Part,
    Reach,
    by_rank,
    common_folder,
    family_in,
    is_overflow,
    size_of,
    top_level,
)
from codeloupe.codemap.purposes import leading, purpose
from codeloupe.codemap.semantics import Facts
from codeloupe.codemap.survey import Survey, Tie
from codeloupe.codemap.workflows import Traced
from codeloupe.evidence import Symbol
from codeloupe.graph.model import qualified_name
from codeloupe.text.markdown import code_span

_LANDMARKS = 5


@dataclass(frozen=True)
class Described:
    node: MapNode
    facts: Facts


class Describer:
    def __init__(
        self, survey: Survey, components: Sequence[Part], traced: Sequence[Traced], log: Log
    ) -> None:
        self._survey = survey
        self._component_of = {path: part for part in components for path in part.files}
        self._traced = traced
        self._steps = drawn_steps([each.workflow for each in traced])
        self._log = log
        # A test or two cannot tell what is tested from what is not.
        self._has_tests = len(survey.tested & survey.size.keys()) >= 0.2 * len(survey.size)
        self._outside_calls = sum(survey.exercised[name] for name in survey.symbols)
        self._total = max(1, sum(survey.size.values()))

    def describe(self, parts: Sequence[Part]) -> list[Described]:
        """A tie leads to another of these parts where it can, and otherwise to a component."""
        reaches = [Reach(self._survey, part) for part in parts]
        named = [reach for reach in reversed(reaches) if not is_overflow(reach.part)]
        owner = {key: reach.part for reach in named for key in reach.keys}
        return [self._described(reach, owner) for reach in reaches]

    def _described(self, reach: Reach, owner: dict[str, Part]) -> Described:
        survey, part = self._survey, reach.part
        home = self._component_of[part.files[0]]

        def other_end(symbol: str, path: str) -> tuple[str, str]:
            found = owner.get(symbol) or owner.get(path) or self._component_of[path]
            if found is home and part is not home:
                if part.symbols and symbol in survey.symbols:
                    return symbol, code_span(qualified_name(symbol))
                return path, code_span(path.rpartition("/")[2])
            return found.id, code_span(found.name) if found.definition else found.name

        outgoing: dict[tuple[str, str], list[Tie]] = defaultdict(list)
        for tie in reach.outgoing():
            outgoing[other_end(tie.used, tie.used_path)].append(tie)
        incoming = list(reach.incoming())
        facts = Facts(
            part=part,
            symbols=reach.symbols,
            lead=leading(survey, part),
            family=None if part.definition else family_in(survey, part),
            is_alternative=part.id in survey.alternatives,
            entries=reach.entries(),
            users=Counter(other_end(tie.user, tie.user_path)[1] for tie in incoming),
            used=Counter({name: len(ties) for (_, name), ties in outgoing.items()}),
            dependent_files=len({tie.user_path for tie in incoming} - set(part.files)),
            other_files=len(survey.size) - len(part.files),
            workflows=[t.workflow for t in self._traced if not t.reached.isdisjoint(reach.keys)],
            all_workflows=len(self._traced),
            main_workflow=self._traced[0].workflow if self._traced else None,
            share_of_code=size_of(survey, part) / self._total,
            outside_calls=sum(survey.exercised[symbol.id] for symbol in reach.symbols),
            all_outside_calls=self._outside_calls,
            is_tested=not survey.tested.isdisjoint(reach.keys) if self._has_tests else None,
            history=None if part.symbols else self._log.of(part.files),
            all_commits=self._log.total,
        )
        return Described(self._node(facts, outgoing), facts)

    def _node(self, facts: Facts, outgoing: dict[tuple[str, str], list[Tie]]) -> MapNode:
        survey, part = self._survey, facts.part
        said = purpose(survey, part, facts.family, facts.lead)
        role, position = semantics.role_and_position(facts)
        risk, risk_facts = semantics.risk(facts)
        arrows = [
            arrow(survey, part.id, target, name.strip("` "), ties, self._steps)
            for (target, name), ties in outgoing.items()
            if target != part.id
        ]
        inner = survey.members.get(part.id, []) if part.definition else top_level(survey, part)
        return MapNode(
            id=part.id,
            name=part.name,
            type=part.type,
            layer="",
            location=_location(part),
            files=list(part.files),
            lines=size_of(survey, part) if part.symbols else sum(map(survey.length, part.files)),
            objective=said[0].text if said else "",
            landmarks=_landmarks(by_rank(survey, inner)),
            semantics=Semantics(
                role=role,
                business_context=" ".join(each.text for each in said),
                business_significance=semantics.significance(facts),
                flow_position=position,
                risk=risk,
                risk_facts=risk_facts,
                dependencies=tuple(sorted(arrows, key=lambda a: (-a.count, a.target))),
                impacted_workflows=tuple(facts.workflows),
                evidence=tuple(dict.fromkeys(place for each in said for place in each.evidence)),
            ),
            history=facts.history,
            definition=part.definition,
        )


def _landmarks(ranked: Sequence[Symbol]) -> tuple[Symbol, ...]:
    """One of each name: a type may be defined again for another platform."""
    found: dict[str, Symbol] = {}
    for symbol in ranked:
        found.setdefault(symbol.name, symbol)
    return tuple(found.values())[:_LANDMARKS]


def _location(part: Part) -> str:
    if part.definition:
        return part.definition.label
    if part.type is NodeType.GROUP and len(part.roots) != 1:
        return part.files[0] if len(part.files) == 1 else common_folder(part.files)
    more = len(part.roots) - 1
    return part.roots[0] + (f" +{more}" if more else "")

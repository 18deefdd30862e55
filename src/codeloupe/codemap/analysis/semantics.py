"""Infers a node's role, position, significance and risk from its names and dependencies."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from codeloupe.codemap.analysis.code_index import TYPES, stem_of
from codeloupe.codemap.analysis.conventions import (
    COMMANDS,
    CORE_LOGIC,
    ERRORS,
    MODEL,
    SCREEN_ENDINGS,
    TESTING,
    UTILITIES,
    Concept,
    concept_of,
    concept_of_function,
    is_sensitive,
)
from codeloupe.codemap.analysis.display_names import listed
from codeloupe.codemap.analysis.elements import OTHER, PUBLIC_API, Element, TypeFamily
from codeloupe.codemap.model import History, NodeType, Position, Risk, Role, Workflow
from codeloupe.evidence import Symbol
from codeloupe.graph.model import EntryKind, EntryPoint
from codeloupe.inventory.model import Table
from codeloupe.text.markdown import code_span
from codeloupe.text.wording import counted

_LEVELS = ((4.5, Risk.CRITICAL), (3, Risk.HIGH), (1.5, Risk.MEDIUM), (0, Risk.LOW))


@dataclass(frozen=True, kw_only=True)
class ElementMetrics:
    """What was measured about one element."""

    element: Element
    symbols: Sequence[Symbol]
    lead: Symbol | None
    family: TypeFamily | None
    is_alternative: bool
    """It is one of several types with the same base."""
    entries: Sequence[EntryPoint]
    tables: Sequence[Table]
    users: Counter[str]
    """The number of edges from each element that uses it, by its name as prose writes it."""
    used: Counter[str]
    dependent_files: int
    other_files: int
    workflows: Sequence[Workflow]
    all_workflows: int
    main_workflow: Workflow | None
    share_of_code: float
    outside_calls: int
    """From tests and examples."""
    all_outside_calls: int
    is_tested: bool | None
    """None where the source has no tests to judge by."""
    history: History | None
    all_commits: int

    @property
    def concept(self) -> Concept | None:
        if definition := self.element.definition:
            is_function = self.element.type is NodeType.FUNCTION
            found = (concept_of_function if is_function else concept_of)(definition.name)
            return None if found in (UTILITIES, TESTING) else found
        if not self.element.roots or self.element.kind in (OTHER, PUBLIC_API):
            return None
        found = concept_of(self.element.kind or stem_of(self.element.roots[0]))
        is_built_on = self.dependent_files >= max(3, self.other_files / 5)
        if found is COMMANDS and is_built_on and not self.is_gateway:
            return CORE_LOGIC  # a `main` or `command` that the rest is built on is no command line
        return found or concept_of(self.element.name)

    @property
    def handlers(self) -> list[EntryPoint]:
        return [entry for entry in self.entries if entry.kind is not EntryKind.EXPORT]

    @property
    def named_handlers(self) -> list[EntryPoint]:
        """Routes first. A command whose name was not found is labelled only as a command."""
        named = (entry for entry in self.handlers if entry.label not in ("", EntryKind.COMMAND))
        return sorted(named, key=lambda entry: entry.kind is not EntryKind.ROUTE)

    @property
    def is_gateway(self) -> bool:
        """Whether it is mostly handlers. One command does not make a large library a gateway."""
        handler_ids = {entry.symbol for entry in self.handlers}
        return self.element.kind == PUBLIC_API or 0 < len(self.symbols) <= 20 * len(handler_ids)

    @property
    def is_screens(self) -> bool:
        """Whether it is mostly files of user-interface components."""
        files = self.element.files
        screens = sum(path.endswith(SCREEN_ENDINGS) for path in files)
        return not self.element.symbols and screens > 0.6 * len(files)

    @cached_property
    def symbol_ids(self) -> frozenset[str]:
        return frozenset(symbol.id for symbol in self.symbols)

    @property
    def started(self) -> list[Workflow]:
        """The workflows that start in it."""
        return [workflow for workflow in self.workflows if workflow.steps[0].id in self.symbol_ids]

    @property
    def leads_main_workflow(self) -> bool:
        return self.main_workflow in self.started

    @property
    def main_steps(self) -> list[bool]:
        """Whether each step of the leading workflow is in it."""
        steps = self.main_workflow.steps if self.main_workflow else ()
        return [step.id in self.symbol_ids for step in steps]

    @property
    def carries_main_workflow(self) -> bool:
        """Whether it holds several steps of the main workflow, but not the last."""
        return sum(self.main_steps) > 1 and not self.main_steps[-1] and not self.element.definition

    @property
    def instability(self) -> float:
        """The outgoing share of its dependencies: 1 if it only uses, 0 if it is only used."""
        out, into = (sum(n**0.5 for n in counts.values()) for counts in (self.used, self.users))
        return float(out / (out + into)) if out + into else 0.5


def role_and_position(facts: ElementMetrics) -> tuple[Role | None, Position | None]:
    if facts.is_gateway or ((facts.is_screens or facts.element.parts) and not facts.users):
        return Role.GATEWAY, Position.ENTRY_POINT
    if facts.tables:
        return Role.REPOSITORY, Position.STORAGE
    # A screen's name tells what it shows, and not what it does.
    return (None, None) if facts.is_screens else _by_name_and_ties(facts)


def _by_name_and_ties(facts: ElementMetrics) -> tuple[Role | None, Position | None]:
    concept = facts.concept
    if concept in (UTILITIES, TESTING, MODEL, ERRORS) and concept:
        return None, concept.position
    directs = len(facts.used) >= 3 and facts.instability > 0.4
    leads = facts.leads_main_workflow and concept is not COMMANDS
    leads = leads and not facts.element.definition and not facts.family
    if concept is CORE_LOGIC or (leads and directs):
        position = Position.PROCESSING if concept is CORE_LOGIC else Position.ENTRY_POINT
        return Role.ORCHESTRATOR if directs else None, position
    if directs and facts.carries_main_workflow and (not concept or concept.role is Role.REPOSITORY):
        return Role.ORCHESTRATOR, Position.PROCESSING
    if concept and concept.role is Role.GATEWAY and not facts.element.symbols and not facts.used:
        concept = (
            None if facts.users else concept
        )  # only its neighbours use it, so it is no gateway
    if concept:
        return concept.role, concept.position
    if facts.is_alternative:
        return Role.STRATEGY, None
    if facts.family:
        named = concept_of(facts.family.base.name)
        return Role.STRATEGY, named.position if named else None
    if facts.element.definition and facts.started:
        return Role.ORCHESTRATOR if directs else Role.GATEWAY, Position.ENTRY_POINT
    if facts.element.type is NodeType.FUNCTION and directs and len(facts.used) >= 5:
        return Role.ORCHESTRATOR, Position.PROCESSING
    named = concept_of(facts.lead.name) if facts.lead and facts.lead.kind in TYPES else None
    if named and named.role:
        return named.role, named.position
    return None, None


def significance(facts: ElementMetrics) -> str:
    sentences = []
    labels = list(dict.fromkeys(code_span(e.label) for e in facts.named_handlers))
    if labels:
        sentences.append(f"Work enters here through {listed(labels, 3)}.")
    elif exports := len({entry.symbol for entry in facts.entries}):
        is_one = facts.element.definition is not None
        sentences.append(
            "It is part of the public API."
            if is_one
            else f"It defines {counted(exports, 'name')} of the public API."
        )
    if users := sorted(facts.users, key=lambda name: (-facts.users[name], name)):
        sentences.append(f"{listed(users, 3)} {'relies' if len(users) == 1 else 'rely'} on it.")
    elif facts.used and not facts.element.symbols and not labels:
        used = sorted(facts.used, key=lambda name: (-facts.used[name], name))
        sentences.append(f"It builds on {listed(used, 3)}, and no other part was seen to use it.")
    return " ".join(sentences)


def risk(facts: ElementMetrics) -> tuple[Risk, tuple[str, ...]]:
    """How much could break if it is changed wrongly, and how likely that is to go unseen."""
    found = sorted([*_exposure(facts), *_hazards(facts)], key=lambda item: -item[0])
    total = sum(points for points, _ in found)
    level = next(level for least, level in _LEVELS if total >= least)
    reasons = tuple(text for _, text in found)
    return level, reasons or ("No other file and no key workflow was seen to use it.",)


def _exposure(facts: ElementMetrics) -> Iterator[tuple[float, str]]:
    """Risk points with their reasons. Dependents, inside and outside, count for 2 at most."""
    points: float = 0
    if count := facts.dependent_files:
        share = count / facts.other_files
        is_wide = count >= 50 or (count >= 5 and share >= 0.25)
        is_notable = count >= 20 or (count >= 3 and share >= 0.08)
        points = 2 if is_wide else 1 if is_notable else 0.5
        verb = "depends" if count == 1 else "depend"
        yield points, f"{count:,} of {counted(facts.other_files, 'other file')} {verb} on it."
    if facts.element.kind == PUBLIC_API:
        yield max(0, 1.5 - points), "Users import the package through it."
    elif (count := facts.outside_calls) >= 10 and facts.concept is not UTILITIES:
        points = min(2 - points, 0.75 if count >= 0.04 * facts.all_outside_calls else 0.25)
        yield points, f"Tests and examples call it directly in {count:,} places."
    if count := len(facts.workflows):
        points = 1.5 if count >= 3 and count > facts.all_workflows * 0.6 else 0.5
        yield points, f"{count} of {counted(facts.all_workflows, 'key workflow')} can reach it."
    if (count := len({entry.symbol for entry in facts.entries})) >= 3:
        yield 0.5, f"It has {count:,} entry points or public names."
    if (main := facts.main_workflow) and (count := sum(facts.main_steps)):
        points = 1.5 if count > 1 else 0.5 if len(main.steps) > 3 else 1
        yield points, f"The leading workflow, {code_span(main.name)}, runs through it."
    if facts.share_of_code >= 0.15 and facts.concept is not UTILITIES:
        yield 1 + (facts.share_of_code >= 0.3), f"It is {facts.share_of_code:.0%} of the code."


def _hazards(facts: ElementMetrics) -> Iterator[tuple[float, str]]:
    sensitive = {symbol.name for symbol in facts.symbols if is_sensitive(symbol.name)}
    if len(sensitive) >= max(0.02 * len(facts.symbols), 1 + (len(facts.symbols) > 8)):
        names = [code_span(name) for name in sorted(sensitive, key=lambda n: (len(n), n))]
        yield 1.5, f"Names suggest security or money: {listed(names, 2)}."
    if facts.is_tested is False and facts.symbols:
        yield 1, "No test was seen to reach it."
    commits = facts.history.commits if facts.history else 0
    if facts.all_commits >= 20 and commits >= 0.25 * facts.all_commits:
        yield 1, f"It changed in {commits:,} of {facts.all_commits:,} commits."

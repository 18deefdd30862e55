"""The gaps: requirements that no past work covers, and what the RFP itself leaves unclear."""

from collections.abc import Iterator, Sequence

from codeloupe.requirements.model import Category, Level, Requirement
from codeloupe.requirements.rfp.model import (
    BUDGET,
    DUE,
    TERM,
    CaseStudy,
    Cover,
    Fact,
    FactKind,
    Gap,
    GapKind,
    current,
)
from codeloupe.requirements.rfp.ranking import best_matches, work_requirements
from codeloupe.storage.manifest import Skipped

_USUAL_FACTS = {DUE: "deadline for proposals", BUDGET: "budget", TERM: "contract term"}
_USUAL_CATEGORIES = {
    Category.SECURITY: "security",
    Category.PERFORMANCE: "performance",
    Category.ACCESSIBILITY: "accessibility",
    Category.SUBMISSION: "what to submit",
}


def in_experience(
    asked: Sequence[Requirement], studies: Sequence[CaseStudy], is_judged: bool
) -> list[Gap]:
    """Those with least come first, and among them the mandatory ones."""
    covers = {id: match.cover for id, (_, match) in best_matches(studies).items()}
    nothing = "Nothing in the library covers" if is_judged else "Nothing was found for"
    kinds = {
        None: (GapKind.UNCOVERED, nothing),
        Cover.RELATED: (GapKind.UNCOVERED, "Only related work was found for"),
        Cover.PARTIAL: (GapKind.PARTIAL, "The library covers only part of"),
    }
    by_level = sorted(asked, key=lambda requirement: list(Level).index(requirement.level))
    return [
        _about(requirement, kind, opening)
        for cover, (kind, opening) in kinds.items()
        for requirement in by_level
        if covers.get(requirement.id) is cover
    ]


def in_target(
    requirements: Sequence[Requirement], facts: Sequence[Fact], unread: Sequence[Skipped]
) -> Iterator[Gap]:
    for skipped in unread:
        text = f"{skipped.path} may hold further requirements: {skipped.reason}"
        yield Gap(kind=GapKind.UNREAD, text=text)
    for label in dict.fromkeys(fact.label for fact in facts if fact.conflict):
        if stated := current(facts, label):
            text = f"{label} is given as {' and as '.join(fact.value for fact in stated)}."
            yield Gap(kind=GapKind.CONFLICT, text=text, places=tuple(f.place for f in stated))
    for missing in _unstated(requirements, facts):
        yield Gap(kind=GapKind.UNSTATED, text=f"No {missing} was found.")
    for requirement in work_requirements(requirements):
        if requirement.vague:
            quoted = ", ".join(f"“{word}”" for word in requirement.vague)
            yield _about(requirement, GapKind.VAGUE, f"Nobody could test {quoted} in")


def _unstated(requirements: Sequence[Requirement], facts: Sequence[Fact]) -> Iterator[str]:
    yield from (name for label, name in _USUAL_FACTS.items() if not current(facts, label))
    if all(fact.kind is not FactKind.CRITERION for fact in facts):
        yield "list of evaluation criteria"
    present = {requirement.category for requirement in requirements}
    for category, name in _USUAL_CATEGORIES.items():
        if category not in present:
            yield f"requirement on {name}"


def _about(requirement: Requirement, kind: GapKind, opening: str) -> Gap:
    text = f"{opening} {requirement.reference}: {requirement.statement}"
    return Gap(kind=kind, text=text, places=requirement.places, requirement=requirement)

"""The gaps: requirements that no past work covers, and what the RFP itself leaves unclear."""

from collections.abc import Iterator, Sequence

from codeloupe.requirements.model import Category, Level, Requirement
from codeloupe.requirements.rfp.model import (
    BUDGET,
    DUE,
    QUESTIONS,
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


def in_experience(asked: Sequence[Requirement], studies: Sequence[CaseStudy]) -> list[Gap]:
    """Those with nothing come first, and among them the mandatory ones."""
    best, gaps = best_matches(studies), []
    for requirement in sorted(asked, key=lambda r: (r.id in best, list(Level).index(r.level))):
        if requirement.id not in best:
            gaps.append(_about(requirement, GapKind.UNCOVERED, "Nothing in the library covers"))
        elif best[requirement.id][1].cover is Cover.PARTIAL:
            gaps.append(_about(requirement, GapKind.PARTIAL, "The library covers only part of"))
    return gaps


def in_target(
    requirements: Sequence[Requirement], facts: Sequence[Fact], unread: Sequence[Skipped]
) -> Iterator[Gap]:
    for skipped in unread:
        text = f"{skipped.path} may hold further requirements: {skipped.reason}"
        yield Gap(kind=GapKind.UNREAD, text=text)
    for label in (DUE, QUESTIONS):
        if len(stated := current(facts, label)) > 1:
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

"""A proposal's outline in six sections, put together from quotations and counts."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import shorten

from codeloupe.evidence import Excerpt
from codeloupe.requirements.model import Level, Requirement
from codeloupe.requirements.rfp.criteria import IMPORTANCE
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
    Match,
    RfpAnalysis,
    Section,
    current,
)
from codeloupe.requirements.rfp.ranking import best_matches, work_requirements
from codeloupe.text.markdown import one_line
from codeloupe.text.wording import counted, some_of
from codeloupe.verification.model import CheckedBy, Form, Sentence, Verdict

SUMMARY, UNDERSTANDING = "Executive summary", "Understanding of the requirements"
APPROACH, EXPERIENCE = "Proposed approach", "Relevant experience"
RISKS, NEXT_STEPS = "Risks and gaps", "Next steps"

_PER_CATEGORY, _STUDIES, _PER_STUDY, _GAPS = 4, 5, 4, 12
_LONGEST_QUOTATION = 280
_IDS_NAMED = 12


def outline(analysis: RfpAnalysis) -> tuple[Section, ...]:
    parts = {
        SUMMARY: summary,
        UNDERSTANDING: _understanding,
        APPROACH: _approach,
        EXPERIENCE: _experience,
        RISKS: _risks,
        NEXT_STEPS: _next_steps,
    }
    return tuple(Section(title, tuple(write(analysis))) for title, write in parts.items())


def computed_sentence(
    text: str, places: Iterable[Excerpt] = (), form: Form = Form.PROSE
) -> Sentence:
    return Sentence(
        text=text,
        form=form,
        citations=tuple(dict.fromkeys(places)),
        verdict=Verdict.SUPPORTED,
        checked_by=CheckedBy.COMPUTED,
        reason="Quoted or counted by the program.",
    )


def summary(analysis: RfpAnalysis) -> Iterator[Sentence]:
    levels = [requirement.level for requirement in analysis.requirements]
    split = ", ".join(f"{levels.count(level):,} {level}" for level in Level if level in levels)
    yield computed_sentence(
        f"“{analysis.title}” has {counted(len(levels), 'requirement')}: {split}."
    )
    for label in (DUE, BUDGET, TERM):
        yield from (_fact(fact) for fact in current(analysis.facts, label)[:1])
    yield computed_sentence(analysis.coverage)
    if relevant := relevant_studies(analysis):
        yield computed_sentence(
            f"The closest experience is {relevant[0].title}.", _evidence(relevant[0])[:1]
        )


def relevant_studies(analysis: RfpAnalysis) -> list[CaseStudy]:
    return [study for study in analysis.case_studies if study.matches][:_STUDIES]


def coverage_sentence(study: CaseStudy, form: Form = Form.PROSE) -> Sentence:
    """What a case study covers."""
    parts = [
        f"{some_of([match.requirement.id for match in matches], _IDS_NAMED)} in {extent}"
        for cover, extent in ((Cover.FULL, "full"), (Cover.PARTIAL, "part"))
        if (matches := study.covering(cover))
    ]
    text = f"**{study.title}** (fit {study.score:.0%}) covers {', and '.join(parts)}."
    return computed_sentence(text, _evidence(study)[:1], form)


def gap_items(gaps: Sequence[Gap], most: int) -> Iterator[Sentence]:
    yield from (computed_sentence(_short(gap.text), gap.places, Form.ITEM) for gap in gaps[:most])
    if len(gaps) > most:
        yield computed_sentence(f"The full analysis lists {len(gaps) - most:,} more.")


def by_level(requirements: Iterable[Requirement]) -> list[Requirement]:
    return sorted(work_requirements(requirements), key=lambda r: list(Level).index(r.level))


def _understanding(analysis: RfpAnalysis) -> Iterator[Sentence]:
    asked = by_level(analysis.requirements)
    for fit in analysis.fit:
        among = [requirement for requirement in asked if requirement.category is fit.category]
        extent = f"{_PER_CATEGORY} of {len(among):,}" if len(among) > _PER_CATEGORY else len(among)
        yield computed_sentence(f"{fit.category.capitalize()} ({extent})", form=Form.HEADING)
        for requirement in among[:_PER_CATEGORY]:
            text = f"{requirement.id}: {_short(requirement.statement)}"
            yield computed_sentence(text, requirement.places, Form.ITEM)
    if criteria := [fact for fact in analysis.facts if fact.kind is FactKind.CRITERION]:
        yield computed_sentence("How the response will be judged", form=Form.HEADING)
        yield from map(_fact, sorted(criteria, key=lambda fact: fact.label == IMPORTANCE))


def _approach(analysis: RfpAnalysis) -> Iterator[Sentence]:
    best, asked = best_matches(analysis.case_studies), by_level(analysis.requirements)
    for fit in analysis.fit:
        among = [requirement for requirement in asked if requirement.category is fit.category]
        yield computed_sentence(fit.category.capitalize(), form=Form.HEADING)
        for study in analysis.case_studies:
            matches = [best[r.id][1] for r in among if r.id in best and best[r.id][0] is study]
            for cover, verb in ((Cover.FULL, "Reuse"), (Cover.PARTIAL, "Extend")):
                if alike := [match for match in matches if match.cover is cover]:
                    ids = some_of([match.requirement.id for match in alike], _IDS_NAMED)
                    places = (*alike[0].requirement.places, *alike[0].evidence)
                    yield computed_sentence(
                        f"{verb} the work in {study.title} for {ids}.", places, Form.ITEM
                    )
        if new := [requirement for requirement in among if requirement.id not in best]:
            ids = some_of([requirement.id for requirement in new], _IDS_NAMED)
            yield computed_sentence(f"Work out a new answer to {ids}.", new[0].places, Form.ITEM)


def _experience(analysis: RfpAnalysis) -> Iterator[Sentence]:
    if not (relevant := relevant_studies(analysis)):
        yield computed_sentence("The library shows no experience of these requirements.")
    for study in relevant:
        yield coverage_sentence(study)
        for match in (*study.covering(Cover.FULL), *study.covering(Cover.PARTIAL))[:_PER_STUDY]:
            yield _quoted(match)


def _risks(analysis: RfpAnalysis) -> Iterator[Sentence]:
    groups = {
        "In our experience": [gap for gap in analysis.gaps if gap.kind.in_experience],
        "In the document": [gap for gap in analysis.gaps if not gap.kind.in_experience],
    }
    for title, gaps in groups.items():
        if gaps:
            yield computed_sentence(title, form=Form.HEADING)
            yield from gap_items(gaps, _GAPS)
    if not analysis.gaps:
        yield computed_sentence("No gap was found.")


def _next_steps(analysis: RfpAnalysis) -> Iterator[Sentence]:
    def step(text: str, deadline: str) -> Sentence:
        dates = current(analysis.facts, deadline)[:1]
        by = "".join(f" by {date.value}" for date in dates)
        return computed_sentence(
            f"{text}{by}".removesuffix(".") + ".", (d.place for d in dates), Form.ITEM
        )

    if any(gap.kind is GapKind.UNREAD for gap in analysis.gaps):
        yield computed_sentence("Read by eye the pages that could not be read.", form=Form.ITEM)
    lacking = [gap for gap in analysis.gaps if gap.kind is GapKind.UNCOVERED]
    if musts := [g.requirement for g in lacking if g.requirement and g.requirement.level == "must"]:
        ids = some_of([requirement.id for requirement in musts], _IDS_NAMED)
        text = f"Find evidence or a partner for what is mandatory and not covered: {ids}."
        yield computed_sentence(text, musts[0].places, Form.ITEM)
    if any(not gap.kind.in_experience and gap.kind is not GapKind.UNREAD for gap in analysis.gaps):
        yield step("Ask the buyer about the gaps in the document", QUESTIONS)
    for item in analysis.checklist.contents[:_GAPS]:
        yield computed_sentence(f"Prepare: {_short(item.statement)}", item.places, Form.ITEM)
    if (more := len(analysis.checklist.contents) - _GAPS) > 0:
        yield computed_sentence(
            f"Prepare the {more:,} further items on the checklist.", form=Form.ITEM
        )
    yield step("Submit the response", DUE)


def _fact(fact: Fact) -> Sentence:
    return computed_sentence(fact.text, [fact.place], Form.ITEM)


def _quoted(match: Match) -> Sentence:
    quotation = _short(" ".join(one_line(place.text) for place in match.evidence))
    text = f"For {match.requirement.id}: “{quotation}” {match.shortfall}".strip()
    return computed_sentence(text, match.evidence, Form.ITEM)


def _evidence(study: CaseStudy) -> list[Excerpt]:
    return [place for cover in Cover for match in study.covering(cover) for place in match.evidence]


def _short(text: str) -> str:
    return shorten(text, _LONGEST_QUOTATION, placeholder=" …").rstrip(";,")

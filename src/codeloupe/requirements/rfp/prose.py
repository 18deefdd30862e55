"""Has a language model write the outline's prose, and removes what the sources do not support."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import TypeVar

from codeloupe.evidence import Excerpt
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import Message, ModelError
from codeloupe.llm.tokens import count_messages
from codeloupe.llm.untrusted import without_instructions
from codeloupe.requirements.rfp.model import BUDGET, DUE, TERM, Cover, RfpAnalysis, Section, current
from codeloupe.requirements.rfp.outline import (
    APPROACH,
    EXPERIENCE,
    SUMMARY,
    UNDERSTANDING,
    by_level,
    relevant_studies,
)
from codeloupe.text.patterns import any_of
from codeloupe.text.wording import counted
from codeloupe.verification.checker import Checker
from codeloupe.verification.dependents import without_dependents
from codeloupe.verification.drafts import whole_sentences
from codeloupe.verification.model import CheckedBy, Form, Sentence, Verdict

_Place = TypeVar("_Place", bound=Excerpt)

_MOST_REQUIREMENTS, _MOST_EXPERIENCE = 20, 12
_LONGEST_EVIDENCE = 700
_PROMISE = re.compile(r"\b(?:will|would|shall|propose|plan|intend|understand|recogni[sz]e|note)\b")
_OF_OURSELVES = any_of(r"we our us the_(?:team|firm|company|consultancy|bidder)")
_OF_THE_PAST = any_of(
    r"already previous(?:ly)? proven track_record past prior earlier expertise certified again "
    r"(?:our|extensive|deep)_(?:\w+_){0,2}(?:experience|certific\w+|existing) "
    r"we_(?:have|hold|are|did|had|built|\w+ed) we['’]ve (?:has|have)_(?:built|delivered)"
)
_STATES_A_REQUIREMENT = any_of(r"requires? required requirements? must shall asks? demands? rf[pq]")


def with_prose(analysis: RfpAnalysis, assistant: Assistant, checker: Checker) -> RfpAnalysis:
    """Risks and next steps stay as computed, because nothing may be missing from them."""
    asked, shown = _target_evidence(analysis), _library_evidence(analysis)
    evidence = {
        SUMMARY: (asked, shown),
        UNDERSTANDING: (asked, []),
        APPROACH: (asked, shown),
        EXPERIENCE: ([], shown),
    }
    sections = {section.title: section for section in analysis.outline}
    notices = list(analysis.notices)
    drafts: dict[str, list[Sentence]] = {}
    try:
        for title, (target, library) in evidence.items():
            if target or library:
                written = _write(title, [*target, *library], analysis.target, assistant, checker)
                drafts[title] = [_checked_for_side(s, analysis.target) for s in written]
    except ModelError as error:
        notices.append(f"The model did not finish the outline's prose. {error}")
    judged = checker.judged(list(chain.from_iterable(drafts.values())))
    notices += filter(None, [judged.notice])
    ruled, removed = iter(judged.sentences), 0
    for title, draft in drafts.items():
        kept = tuple(s for s in without_dependents(list(islice(ruled, len(draft)))) if s.is_kept)
        removed += len(draft) - len(kept)
        sections[title] = Section(title, sections[title].sentences, kept)
    if removed:
        notices.append(f"Removed {counted(removed, 'sentence')} that the sources do not support.")
    wrote = any(section.prose for section in sections.values())
    return replace(
        analysis,
        outline=tuple(sections.values()),
        model=assistant.name if wrote else "",
        usage=assistant.usage + judged.usage,
        notices=tuple(notices),
    )


def _target_evidence(analysis: RfpAnalysis) -> list[Excerpt]:
    """The key facts, then the strictest requirements of each category in turn."""
    facts = [f.place for label in (DUE, BUDGET, TERM) for f in current(analysis.facts, label)[:1]]
    ordered = by_level(analysis.requirements)
    groups = ([r for r in ordered if r.category is fit.category] for fit in analysis.fit)
    chosen = _interleaved(groups)[:_MOST_REQUIREMENTS]
    return _safe([*facts, *(place for requirement in chosen for place in requirement.places)])


def _library_evidence(analysis: RfpAnalysis) -> list[Excerpt]:
    groups = (
        [place for match in study.covering(Cover.FULL) for place in match.evidence]
        for study in relevant_studies(analysis)
    )
    return _safe(_interleaved(groups))[:_MOST_EXPERIENCE]


def _interleaved(groups: Iterable[list[_Place]]) -> list[_Place]:
    return [item for item in chain.from_iterable(zip_longest(*groups)) if item is not None]


def _safe(places: Iterable[Excerpt]) -> list[Excerpt]:
    return [
        replace(place, text=without_instructions(place.text[:_LONGEST_EVIDENCE]))
        for place in dict.fromkeys(places)
    ]


def _write(
    title: str, places: list[Excerpt], target: str, assistant: Assistant, checker: Checker
) -> list[Sentence]:
    """The target's evidence is listed first, so the library's is the first to go."""
    evidence = dict(enumerate(places, 1))

    def build(limit: int) -> list[Message] | None:
        while evidence:
            messages = _prompt(title, evidence, target, assistant)
            if count_messages(messages) <= limit:
                return messages
            evidence.popitem()
        return None

    written = assistant.complete(build)
    reply = whole_sentences(written.text, written.truncated)
    return [s for s in checker.reply(reply, evidence) if s.form not in (Form.HEADING, Form.CODE)]


def _prompt(
    title: str, evidence: Mapping[int, Excerpt], target: str, assistant: Assistant
) -> list[Message]:
    render = assistant.prompts.render
    asked = {number: place for number, place in evidence.items() if place.source == target}
    shown = {number: place for number, place in evidence.items() if place.source != target}
    return [
        Message("system", render("rfp_system")),
        Message("user", render("rfp_section", title=title, asked=asked, shown=shown)),
    ]


def _checked_for_side(sentence: Sentence, target: str) -> Sentence:
    if not sentence.is_kept or _cites_the_right_side(sentence, target):
        return sentence
    reason = "it cites the RFP for experience, or the library for a requirement"
    return replace(sentence, verdict=Verdict.UNSUPPORTED, checked_by=CheckedBy.EXACT, reason=reason)


def _cites_the_right_side(sentence: Sentence, target: str) -> bool:
    """A claim of experience must cite the library, and a requirement must cite the RFP."""
    if not sentence.citations:
        return False
    from_target = [place.source == target for place in sentence.citations]
    text = sentence.text
    is_boast = _OF_THE_PAST.search(text) or (
        _OF_OURSELVES.search(text) and not _PROMISE.search(text)
    )
    if is_boast:
        return not any(from_target)
    return all(from_target) or not _STATES_A_REQUIREMENT.search(text)

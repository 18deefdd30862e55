"""Has a language model write the outline's prose, and removes what the sources do not support."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice, zip_longest

from codeloupe.evidence import Excerpt
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import Message, ModelError
from codeloupe.llm.tokens import count_messages
from codeloupe.llm.untrusted import without_instructions
from codeloupe.requirements.rfp.model import Cover, Purpose, RfpAnalysis, Section
from codeloupe.requirements.rfp.outline import by_level, relevant_studies
from codeloupe.requirements.rfp.themes import themes
from codeloupe.text.patterns import any_of
from codeloupe.text.wording import counted
from codeloupe.verification.checker import Checker
from codeloupe.verification.dependents import without_dependents
from codeloupe.verification.drafts import whole_sentences
from codeloupe.verification.model import CheckedBy, Form, Sentence, Verdict

_MOST_REQUIREMENTS, _MOST_EXPERIENCE = 20, 12
_LONGEST_EVIDENCE, _MOST_INSTRUCTIONS = 700, 6
_WITHOUT_PROSE = (Purpose.PRICE, Purpose.FORMS)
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
    sections = list(analysis.outline)
    notices = list(analysis.notices)
    drafts: dict[int, list[Sentence]] = {}
    try:
        for number, section in enumerate(sections):
            if places := _evidence(section, analysis):
                written = _write(section, places, analysis.target, assistant, checker)
                drafts[number] = [_checked_for_side(s, analysis.target) for s in written]
    except ModelError as error:
        notices.append(f"The model did not finish the outline's prose. {error}")
    judged = checker.judged(list(chain.from_iterable(drafts.values())))
    notices += filter(None, [judged.notice])
    ruled, removed = iter(judged.sentences), 0
    for number, draft in drafts.items():
        kept = tuple(s for s in without_dependents(list(islice(ruled, len(draft)))) if s.is_kept)
        removed += len(draft) - len(kept)
        sections[number] = replace(sections[number], prose=kept)
    if removed:
        notices.append(f"Removed {counted(removed, 'sentence')} that the sources do not support.")
    wrote = any(section.prose for section in sections)
    return replace(
        analysis,
        outline=tuple(sections),
        model=assistant.name if wrote else "",
        usage=assistant.usage + judged.usage,
        notices=tuple(notices),
    )


def _evidence(section: Section, analysis: RfpAnalysis) -> list[Excerpt]:
    """What the section itself cites, from each of its headings in turn. The target's is first."""
    if section.purpose in _WITHOUT_PROSE or not (section.purpose or section.answers):
        return []
    groups: list[list[Excerpt]] = [[]]
    for sentence in section.sentences:
        if sentence.form is Form.HEADING:
            groups.append([])
        groups[-1] += (place for place in sentence.citations if place not in section.instructions)
    proofs = [
        [place for match in study.covering(Cover.FULL) for place in match.evidence]
        for study in relevant_studies(analysis)
    ]
    if section.purpose is Purpose.SUMMARY:
        groups += [places[:2] for places in proofs]
        main = themes(by_level(analysis.requirements))
        groups += [[p for r in theme.requirements[:2] for p in r.places] for theme in main]
    proven = set(chain.from_iterable(proofs))
    asked = _interleaved([p for p in group if p.source == analysis.target] for group in groups)
    shown = _interleaved([p for p in group if p in proven] for group in groups)
    return [*_safe(asked)[:_MOST_REQUIREMENTS], *_safe(shown)[:_MOST_EXPERIENCE]]


def _interleaved(groups: Iterable[list[Excerpt]]) -> list[Excerpt]:
    return [item for item in chain.from_iterable(zip_longest(*groups)) if item is not None]


def _safe(places: Iterable[Excerpt]) -> list[Excerpt]:
    return [
        replace(place, text=without_instructions(place.text[:_LONGEST_EVIDENCE]))
        for place in dict.fromkeys(places)
    ]


def _write(
    section: Section, places: list[Excerpt], target: str, assistant: Assistant, checker: Checker
) -> list[Sentence]:
    """The target's evidence is listed first, so the library's is the first to go."""
    evidence = dict(enumerate(places, 1))

    def build(limit: int) -> list[Message] | None:
        while evidence:
            messages = _prompt(section, evidence, target, assistant)
            if count_messages(messages) <= limit:
                return messages
            evidence.popitem()
        return None

    written = assistant.complete(build)
    reply = whole_sentences(written.text, written.truncated)
    return [s for s in checker.reply(reply, evidence) if s.form not in (Form.HEADING, Form.CODE)]


def _prompt(
    section: Section, evidence: Mapping[int, Excerpt], target: str, assistant: Assistant
) -> list[Message]:
    render = assistant.prompts.render
    asked = {number: place for number, place in evidence.items() if place.source == target}
    shown = {number: place for number, place in evidence.items() if place.source != target}
    request = render(
        "rfp_section",
        title=without_instructions(section.title),
        purpose=section.purpose,
        wanted=_safe(section.instructions[1 : _MOST_INSTRUCTIONS + 1]),
        asked=asked,
        shown=shown,
    )
    return [Message("system", render("rfp_system")), Message("user", request)]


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

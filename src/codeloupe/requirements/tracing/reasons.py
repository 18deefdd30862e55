"""Explains an assessment in words, and finds the comments or docs that mention a missing term."""

from collections.abc import Iterator, Sequence

from codeloupe.evidence import Excerpt
from codeloupe.requirements.tracing.code_index import ids_in, term_ids
from codeloupe.requirements.tracing.model import Link, Verdict
from codeloupe.requirements.tracing.query import Term
from codeloupe.requirements.tracing.scoring import Assessment
from codeloupe.search.corpus import Member
from codeloupe.storage.content import Field
from codeloupe.text.wording import some_of

_TERMS_LISTED = 5
_STEP_WORDS = 10
_MENTIONS = 2


def reason(assessment: Assessment, nearest: Link | None, mentions: Sequence[Excerpt]) -> str:
    if message := assessment.contradicted_by:
        return f"The message at {message.place.label} seems to say the opposite: “{message.text}”"
    said = [_opening(assessment, nearest)]
    if assessment.missing:
        said.append(f"No code has {_listed(assessment.missing)}.")
    if mentions:
        places = " and ".join(place.label for place in mentions)
        said.append(f"A mention at {places} is not an implementation.")
    if nearest and assessment.verdict is not Verdict.NONE:
        if assessment.elsewhere:
            said.append(f"Only unrelated code has {_listed(assessment.elsewhere)}.")
        if numbers := [number.written for number in assessment.missing_numbers]:
            said.append(f"The code around it does not have {some_of(numbers, _TERMS_LISTED)}.")
        if steps := list(map(_beginning, assessment.untraced_steps)):
            said.append(f"Not traced: {some_of(steps, 3)}.")
    return " ".join(said)


def mentions_of(terms: Sequence[Term], members: Sequence[Member]) -> tuple[Excerpt, ...]:
    """One line for each essential term. No code has these terms, so any line is a mere mention."""
    essential = [term for term in terms if term.is_essential][:_MENTIONS]
    firsts = (next(_lines_with(term, members), None) for term in essential)
    return tuple(dict.fromkeys(filter(None, firsts)))


def _opening(assessment: Assessment, nearest: Link | None) -> str:
    if nearest is None:
        return "No code has its words."
    if assessment.verdict is Verdict.NONE or not assessment.found:
        return "Too few of its words meet in any one place."
    words = _listed(assessment.found[:_TERMS_LISTED])
    if assessment.verdict is Verdict.EVIDENCE:
        return f"Its words meet in or near {nearest.name}: {words}."
    return f"Some of its words meet in or near {nearest.name}: {words}."


def _listed(terms: Sequence[Term]) -> str:
    return some_of([f"“{term.written}”" for term in terms], _TERMS_LISTED)


def _beginning(step: str) -> str:
    words = step.split()
    return f"“{' '.join(words[:_STEP_WORDS])}{'…' * (len(words) > _STEP_WORDS)}”"


def _lines_with(term: Term, members: Sequence[Member]) -> Iterator[Excerpt]:
    for member in members:
        index = member.generation.keywords[Field.PASSAGE]
        for row in sorted(int(row) for one in term.stems for row in index.rows_with(one)[:1]):
            passage = member.generation.passage(row)
            for number, line in enumerate(passage.text.split("\n"), passage.start_line):
                if not term_ids(term.stems).isdisjoint(ids_in(line)):
                    yield passage.lines(number, number)

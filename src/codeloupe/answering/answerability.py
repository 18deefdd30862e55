"""Whether passages that bear on a question also hold its answer."""

from contextlib import suppress

from codeloupe.answering.absence import absence
from codeloupe.answering.extractive.facts import (
    Fact,
    find_facts,
    hold_no_answer,
    is_english_question,
)
from codeloupe.answering.findings import Finding
from codeloupe.answering.state import State
from codeloupe.encoders.local_model import ModelUnavailableError
from codeloupe.reading.filetypes import Category, file_type
from codeloupe.search.hits import Hit
from codeloupe.search.roles import Role
from codeloupe.text.markdown import code_span
from codeloupe.text.wording import some_of

_LEADING_HITS = 3
_NAMES_LISTED = 4
_WORDS_LISTED = 3


def assess_answerability(state: State) -> State:
    """Set `facts` or `doubt`. Code and documents are judged apart, as either may answer."""
    finding, *others = state.findings
    if others or finding.is_exact or state.mentions:
        return state.after("The evidence bears on the question.")
    hits = finding.results.hits
    written = [hit for hit in hits if _is_in_a_document(hit, state)]
    leading = [hit in written for hit in hits[:_LEADING_HITS]]
    code_doubt = _doubt_about_code(state, finding) if not all(leading) else ""
    needs_facts = leading[0] or (code_doubt and any(leading))
    facts = _facts(state, finding, written) if needs_facts else ()
    if facts and not hold_no_answer(finding.lookup.query.text, facts):
        # Where code is among the best hits too, only a plain statement displaces it.
        shown = facts if all(leading) or code_doubt or facts[0].is_stated else ()
        return state.after("A sentence of a document seems to state the answer.", facts=shown)
    if facts and all(leading):
        sought = finding.lookup.sought
        doubt = f"Some passages are near to {sought}, but no sentence in them states the answer."
    else:
        doubt = "" if any(leading) and not facts else code_doubt
    if not doubt:
        return state.after("The evidence bears on the question.")
    return state.after(doubt.replace("`", ""), doubt=f"{not_in_scope(state)} {doubt}")


def not_in_scope(state: State) -> str:
    """The opening of a refusal, which names the sources that were searched."""
    names = [code_span(record.name) for record in state.records if record.passages]
    return f"The answer does not seem to be in {some_of(names, _NAMES_LISTED)}."


def _is_in_a_document(hit: Hit, state: State) -> bool:
    has_code = any(record.symbols for record in state.records if record.name == hit.source)
    is_prose = file_type(hit.path).category is Category.PROSE
    return hit.role is Role.DOCUMENT or (is_prose and not has_code)


def _facts(state: State, finding: Finding, hits: list[Hit]) -> tuple[Fact, ...]:
    question = finding.lookup.query.text
    if state.settings.pointer and state.settings.embeddings and is_english_question(question):
        with suppress(ModelUnavailableError):  # ingestion has said why it is missing
            return find_facts(question, hits, finding.results.rarity, state.quoter.likeness)
    return ()


def _doubt_about_code(state: State, finding: Finding) -> str:
    found = absence(finding, state.resources.searcher, state.records)
    if not (found and found.is_likely):
        return ""
    if not found.words:
        sought = finding.lookup.sought
        return f"The words {sought} occur in the code, but no file is about them together."
    listed = " or ".join(map(code_span, found.words[:_WORDS_LISTED]))
    return f"No code mentions {listed}, outside tests and examples, and nothing close was found."

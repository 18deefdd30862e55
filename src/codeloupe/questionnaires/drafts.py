"""A draft from the evidence: its own words, or a language model's checked sentences."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from codeloupe.evidence import Excerpt
from codeloupe.jobs import waiting_out_limits
from codeloupe.llm.assistant import Assistant
from codeloupe.llm.chat import Message
from codeloupe.llm.tokens import count_messages
from codeloupe.llm.untrusted import without_instructions
from codeloupe.questionnaires.evidence import Found
from codeloupe.questionnaires.model import Basis, Draft, Question
from codeloupe.quoting.code import summary_of
from codeloupe.quoting.model import Shape, Snippet
from codeloupe.text.markdown import CODE_SPAN, one_line
from codeloupe.text.wording import counted
from codeloupe.verification.checker import Checker
from codeloupe.verification.dependents import without_dependents
from codeloupe.verification.drafts import whole_sentences
from codeloupe.verification.model import Form, Sentence, taken

NO_ANSWER = "NO_ANSWER"
_LONGEST_CODE, _LONGEST_QUESTION = 200, 2000
# Only a person gives a verdict, so one that a model or a past answer opens with is dropped.
_VERDICT = re.compile(
    r"^\W*(?:yes|no|(?:(?:fully|partially|partly|not|non)[ -])?(?:compl(?:y|ies|iant)|met))"
    r"\**(?: ?\[\d+\])*(?:\s*[,.:;!–—]|\s+-\s|\s*$)[\s*]*",
    re.IGNORECASE | re.MULTILINE,
)
_CLAIMS_COMPLIANCE = re.compile(
    r"\bcompl(?:y|ies|iant)\b|\b(?:this|the|your) requirements?\b", re.IGNORECASE
)


def quoted_draft(found: Found) -> Draft:
    sentences = [sentence for snippet in found.snippets for sentence in _quotations(snippet)]
    sentences += (taken(value.text, Form.CODE, value) for value in found.values)
    lines = [_as_written(snippet) for snippet in found.snippets]
    lines += (f"{value.label}: {one_line(value.text)}" for value in found.values)
    text = _VERDICT.sub("", "\n".join(lines)).strip() if found.basis is Basis.EVIDENCE else ""
    return Draft(basis=found.basis, text=text, sentences=tuple(sentences), notices=found.notices)


def _quotations(snippet: Snippet) -> Iterator[Sentence]:
    if prose := [piece for piece in snippet.pieces if not piece.is_code]:
        places = (place for piece in prose for place in piece.places)
        yield taken(" ".join(piece.text for piece in prose), Form.QUOTATION, *places)
    yield from (taken(p.text, Form.CODE, *p.places) for p in snippet.pieces if p.is_code)


def _as_written(snippet: Snippet) -> str:
    """Code is given by its place, with what its documentation says or else how it begins."""
    if snippet.shape is not Shape.CODE:
        return snippet.text
    said = summary_of(snippet.symbol) if snippet.symbol else ""
    code = textwrap.shorten(snippet.text.replace('"""', ""), _LONGEST_CODE, placeholder=" …")
    return f"{snippet.place.label}: {said or code}"


def written_draft(question: Question, found: Found, model: Assistant, checker: Checker) -> Draft:
    """The quotations stand if none of the model's sentences passes."""
    places = [*(place for snippet in found.snippets for place in snippet.places), *found.values]
    originals = {replace(place, text=without_instructions(place.text)): place for place in places}
    evidence = dict(enumerate(originals, 1))
    build = partial(_prompt, question, evidence, model)
    written = waiting_out_limits(lambda: model.complete(build))
    quoted = quoted_draft(found)
    if NO_ANSWER in written.text:
        notice = f"{model.name} found no answer in these passages."
        return replace(quoted, basis=Basis.WEAK, text="", notices=(*quoted.notices, notice))
    reply = _VERDICT.sub("", whole_sentences(written.text, written.truncated))
    said = [s for s in checker.reply(reply, evidence) if s.form not in (Form.HEADING, Form.CODE)]
    judged = checker.judged([sentence for sentence in said if not _gives_a_verdict(sentence)])
    kept = [s for s in without_dependents(judged.sentences) if s.is_kept and s.citations]
    notices = [*found.notices, *filter(None, [judged.notice])]
    if not kept:
        notices.append("None of the model's sentences passed the check, so the evidence is shown.")
        return replace(quoted, notices=tuple(notices))
    if removed := len(said) - len(kept):
        why = "that claimed compliance or that the evidence does not support"
        notices.append(f"Removed {counted(removed, 'sentence')} {why}.")
    kept = [replace(s, citations=tuple(originals.get(p, p) for p in s.citations)) for s in kept]
    text = " ".join(CODE_SPAN.sub(r"\2", one_line(sentence.text)) for sentence in kept)
    return Draft(
        basis=Basis.EVIDENCE,
        text=text[:1].upper() + text[1:] if kept[0].text[:1].isalpha() else text,
        sentences=tuple(kept),
        model=model.name,
        notices=tuple(notices),
    )


def _prompt(
    question: Question, evidence: dict[int, Excerpt], model: Assistant, limit: int
) -> list[Message] | None:
    """Evidence that does not fit is dropped from `evidence`, the weakest first."""
    asked = without_instructions(question.text[:_LONGEST_QUESTION])
    render = model.prompts.render
    while evidence:
        messages = [
            Message("system", render("questionnaire_system", no_answer=NO_ANSWER)),
            Message("user", render("questionnaire_request", question=asked, evidence=evidence)),
        ]
        if count_messages(messages) <= limit:
            return messages
        evidence.popitem()
    return None


def _gives_a_verdict(sentence: Sentence) -> bool:
    """Unless those are the evidence's own words, as in "an audit found it compliant"."""
    cited = " ".join(place.text for place in sentence.citations).lower()
    return any(claim.lower() not in cited for claim in _CLAIMS_COMPLIANCE.findall(sentence.text))

"""The map as a short, cited answer."""

from dataclasses import replace

from codeloupe.architecture.model import MARK, Overview
from codeloupe.evidence import Excerpt
from codeloupe.grounding.sentences import Form, Sentence, Verdict, code_span

_WORKFLOWS = 3


def summary(overview: Overview) -> tuple[Sentence, ...]:
    """Whatever has no lines to cite is left out."""
    headline = overview.headline + MARK * bool(overview.written)
    said = [_sentence(headline, overview.headline_evidence[:2], Form.PROSE)]
    narration = overview.narration
    if narration:
        said += [replace(each, text=each.text + MARK) for each in narration.sentences]
    for each in overview.components:
        text = f"**{each.name}** ({code_span(each.location)}): {each.objective}"
        text += MARK * ("objective" in each.written)
        said.append(_sentence(text, each.semantics.evidence[:1], Form.ITEM))
    for workflow in overview.key_workflows[:_WORKFLOWS]:
        steps = [step for step in workflow.steps if step.name != workflow.name]
        chain = ", then ".join(
            ("possibly " if step.possible else "") + code_span(step.name) for step in steps
        )
        places = tuple(dict.fromkeys(step.evidence for step in steps))
        said.append(_sentence(f"{code_span(workflow.name)} runs {chain}.", places, Form.PROSE))
    said = [sentence for sentence in said if sentence.citations]
    if narration and any(sentence.text.endswith(MARK) for sentence in said):
        said.insert(0, Sentence(text=f"{code_span(narration.model)} wrote what is marked{MARK}:"))
    return tuple(said)


def _sentence(text: str, places: tuple[Excerpt, ...], form: Form) -> Sentence:
    reason = "the map takes it from these lines"
    return Sentence(
        text=text, form=form, citations=places, verdict=Verdict.SUPPORTED, reason=reason
    )

"""The map as a short, cited answer."""

from codeloupe.architecture.model import Overview
from codeloupe.evidence import Excerpt
from codeloupe.grounding.sentences import Form, Sentence, Verdict, code_span

_WORKFLOWS = 3


def summary(overview: Overview) -> tuple[Sentence, ...]:
    """Whatever has no lines to cite is left out."""
    said = [_sentence(overview.headline, overview.headline_evidence[:2], Form.PROSE)]
    if overview.narration:
        said += overview.narration.sentences
    for component in overview.components:
        text = f"**{component.name}** ({code_span(component.location)}): {component.objective}"
        said.append(_sentence(text, component.semantics.evidence[:1], Form.ITEM))
    for workflow in overview.key_workflows[:_WORKFLOWS]:
        steps = [step for step in workflow.steps if step.name != workflow.name]
        chain = ", then ".join(
            ("possibly " if step.possible else "") + code_span(step.name) for step in steps
        )
        places = tuple(dict.fromkeys(step.evidence for step in steps))
        said.append(_sentence(f"{code_span(workflow.name)} runs {chain}.", places, Form.PROSE))
    return tuple(sentence for sentence in said if sentence.citations)


def _sentence(text: str, places: tuple[Excerpt, ...], form: Form) -> Sentence:
    reason = "the map takes it from these lines"
    return Sentence(
        text=text, form=form, citations=places, verdict=Verdict.SUPPORTED, reason=reason
    )

"""The map as a short, cited answer, for a question that asks for an overview."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from codeloupe.codemap.exports.mermaid import to_mermaid
from codeloupe.codemap.model import MARK, Overview
from codeloupe.text.markdown import as_name, code_span
from codeloupe.verification.model import CheckedBy, Form, Sentence, Verdict, computed

_WORKFLOWS = 3
_REASON = "the map takes it from these lines"


@dataclass(frozen=True)
class Summary:
    sentences: tuple[Sentence, ...]
    legend: str
    """What the marks in the sentences mean, if there are any."""
    diagram: str
    """The business flow in Mermaid."""


def summary(overview: Overview) -> Summary:
    """Whatever has no lines to cite is left out."""
    sentences = tuple(sentence for sentence in _sentences(overview) if sentence.citations)
    legend = ""
    if overview.narration and any(sentence.text.endswith(MARK) for sentence in sentences):
        legend = f"Words marked{MARK} were written by {code_span(overview.narration.model)}."
    return Summary(sentences, legend, to_mermaid(overview.top_layer()))


def _sentences(overview: Overview) -> Iterator[Sentence]:
    headline = computed(
        overview.headline, Form.PROSE, *overview.headline_evidence[:2], reason=_REASON
    )
    yield _as_written(headline) if overview.written else headline
    yield computed(
        overview.architecture, Form.PROSE, *overview.architecture_evidence, reason=_REASON
    )
    if overview.narration:
        yield from (replace(each, text=each.text + MARK) for each in overview.narration.sentences)
    for each in overview.components:
        where = f" ({code_span(each.location)})" if each.files else ""
        text = f"**{as_name(each.name)}**{where}: {each.objective}"
        item = computed(text, Form.ITEM, *each.semantics.evidence[:1], reason=_REASON)
        yield _as_written(item) if "objective" in each.written else item
    for workflow in overview.key_workflows[:_WORKFLOWS]:
        steps = [step for step in workflow.steps if step.name != workflow.name]
        chain = ", then ".join(
            ("possibly " if step.possible else "") + code_span(step.name) for step in steps
        )
        places = dict.fromkeys(step.evidence for step in steps)
        text = f"{code_span(workflow.name)} runs {chain}."
        yield computed(text, Form.PROSE, *places, reason=_REASON)


def _as_written(sentence: Sentence) -> Sentence:
    return replace(
        sentence,
        text=sentence.text + MARK,
        verdict=Verdict.UNCONFIRMED,
        checked_by=CheckedBy.NOTHING,
        reason="a model wrote it for the map, and no check of its names and values failed",
    )

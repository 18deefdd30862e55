"""Wording and orderings that the Map page and the exports share."""

import re
from collections import Counter
from dataclasses import dataclass

from codeloupe.codemap.analysis.display_names import listed
from codeloupe.codemap.analysis.elements import is_overflow
from codeloupe.codemap.model import Arrow, History, Layer, MapNode, Narration, Overview, Risk, Step
from codeloupe.graph.model import path_of
from codeloupe.text.markdown import as_name, code_span
from codeloupe.text.wording import counted

_MOST_FILES = 12
_SMALLEST_SHARE = 0.04


@dataclass(frozen=True)
class FileToRead:
    path: str
    why: str


def reading_order(overview: Overview) -> list[FileToRead]:
    """The README, the main workflow's files, then the main file of each larger component."""
    code = {path for component in overview.components for path in component.files}
    about = {place.path for place in overview.headline_evidence[:1]} - code
    found = dict.fromkeys(about, "Says what the system is for.")
    for workflow in overview.key_workflows[:1]:
        first, *later = workflow.steps
        found[path_of(first.id)] = f"The leading workflow starts at {code_span(first.name)}."
        for step in later:
            found.setdefault(path_of(step.id), f"It goes on through {code_span(step.name)}.")
    least = _SMALLEST_SHARE * sum(component.lines for component in overview.components)
    for component in (each for each in overview.components if each.lines >= least):
        if component.landmarks and found.keys().isdisjoint(component.files):
            lead = component.landmarks[0]
            found[lead.path] = (
                f"{code_span(lead.name)} is the most central part of {as_name(component.name)}."
            )
    return [FileToRead(*item) for item in found.items()][:_MOST_FILES]


def riskiest(layer: Layer) -> list[MapNode]:
    """The three nodes with the highest risk, the larger first among equals."""
    levels = list(Risk)
    nodes = [node for node in layer.nodes if not is_overflow(node)]
    return sorted(nodes, key=lambda node: (levels.index(node.semantics.risk), -node.lines))[:3]


def describe_left_out(overview: Overview) -> str:
    """How many files are in no component, by reason."""
    reasons = Counter(file.reason for file in overview.deprioritised).most_common()
    return "; ".join(f"{reason}: {counted(count, 'file')}" for reason, count in reasons)


def describe_history(history: History) -> str:
    authors = ", ".join(f"{name} ({count:,})" for name, count in history.authors)
    return (
        f"{counted(history.commits, 'commit')}, the last on {history.last_changed}. By {authors}."
    )


def describe_calls(step: Step) -> str:
    """What a step calls. A single call is left out, since the next step shows it."""
    names = [code_span(name) for name in step.calls]
    return f"Calls {listed(names, len(names))}." if len(names) > 1 else ""


def describe_position(node: MapNode) -> str:
    return (node.semantics.flow_position or "").replace("_", " ").lower()


def short_label(arrow: Arrow) -> str:
    """An arrow's label, cut after its first name."""
    return re.split(r", | and ", arrow.label)[0]


def describe_authorship(narration: Narration | None) -> str:
    """Which of a layer's text a model wrote."""
    if not narration or narration.notice:
        return "Inferred from structure, names and the authors' comments. No model wrote any of it."
    return (
        f"Words marked ✦ were written by {narration.model}. The names and values in its sentences "
        "were checked against the code, but their meaning is unconfirmed. "
        "The rest is inferred from structure, names and the authors' own comments."
    )

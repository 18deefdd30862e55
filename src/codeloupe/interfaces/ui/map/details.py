"""What stands around the map: workflows, commands, arrows, exports and the model's account."""

from collections.abc import Callable

import streamlit as st

from codeloupe.codemap.exports import diagrams, documents, reading
from codeloupe.codemap.model import Layer, Overview, Step
from codeloupe.interfaces.ui import address
from codeloupe.interfaces.ui.components.messages import show_warnings
from codeloupe.interfaces.ui.components.polling import every
from codeloupe.interfaces.ui.components.viewer import citation_buttons, citation_row, open_viewer
from codeloupe.interfaces.ui.components.widgets import description, literal, plain, statement
from codeloupe.interfaces.ui.map.panel import mark
from codeloupe.interfaces.ui.session import services
from codeloupe.text.wording import counted
from codeloupe.verification.sentences import code_span

_TABS = (
    "Components",
    "Key workflows",
    "Business flow",
    "Build, run and test",
    "Reading order",
    "Left out",
)


def show_details(overview: Overview, layer: Layer) -> None:
    parts, workflows, flow, commands, order, left_out = address.tabs(_TABS, "map-tab")
    with parts:
        _components(overview)
    with workflows:
        _workflows(overview)
    with flow, st.container(gap="xsmall"):
        _flow(layer)
    with commands:
        _commands(overview)
    with order, st.container(gap="xsmall"):
        for number, each in enumerate(reading.reading_order(overview), 1):
            with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
                plain(f"{number}.")
                if st.button(code_span(each.path), key=f"cite-reading-{number}"):
                    open_viewer(services().maps.lines(overview.source, each.path))
                description(each.why)
    with left_out:
        plain(reading.set_aside(overview).capitalize() or "Every file is in a component.")
        if files := overview.deprioritised:
            table = {"File": [f.path for f in files], "Reason": [f.reason for f in files]}
            st.dataframe(table, hide_index=True)


def _flow(layer: Layer) -> None:
    names = {node.id: node.name for node in layer.nodes}
    for number, arrow in enumerate(layer.flow):
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            description(arrow.label, subject=f"{names[arrow.source]} → {names[arrow.target]}")
            plain(f"on {counted(arrow.count, 'line')}", "muted")
            citation_buttons(arrow.evidence, f"flow-{number}")
    if not layer.flow:
        st.caption("No call or import was found between these parts.")


def export_menu(overview: Overview, layer: Layer) -> None:
    maps, source = services().maps, overview.source

    def whole_page() -> str:
        layers = [maps.drill(source, [each.id], wait=False) for each in overview.components]
        return documents.page(overview, layers)

    exports: dict[str, tuple[str, Callable[[], str]]] = {
        "Onboarding guide (Markdown)": ("onboarding.md", lambda: documents.guide(overview)),
        "One file for teammates (HTML)": ("map.html", whole_page),
        "This diagram (Mermaid)": ("map.mmd", lambda: diagrams.mermaid(layer)),
        "C4 components (PlantUML)": ("components.puml", lambda: diagrams.plantuml(overview)),
    }
    with st.popover("Export", icon=":material/download:"):
        for label, (name, make) in exports.items():
            st.download_button(label, make, f"{source}-{name}", type="tertiary", on_click="ignore")


def model_account(layer: Layer) -> None:
    narration = layer.narration
    if narration and narration.notice:
        show_warnings([narration.notice])
        st.button("Try the model again", on_click=services().maps.forget_failures)
    tokens = narration.usage.total if narration else 0
    plain(reading.authorship(narration) + f" {counted(tokens, 'token')}." * bool(tokens), "muted")
    if narration and (narration.looked_at or narration.removed):
        looks, removed = len(narration.looked_at), len(narration.removed)
        title = f"{counted(looks, 'look-up')}, {counted(removed, 'sentence')} removed"
        with st.expander(title, type="compact"):
            for action in narration.looked_at:
                plain(action, "muted")
            for sentence in narration.removed:
                statement(sentence.text, "removed")
                description(sentence.reason, "muted")


@every(1)
def await_words(layer: Layer) -> None:
    """The picture is already on the page. It is drawn again when the model's words arrive."""
    maps = services().maps
    if not maps.awaits_words(maps.drill(layer.source, layer.breadcrumbs, wait=False)):
        st.rerun()
    maps.describe_later(layer.source, layer.breadcrumbs)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(":material/edit: The model is writing its words. The map is ready to use.")
        st.button("Stop", on_click=maps.stop_describing)


def _components(overview: Overview) -> None:
    for each in overview.components:
        name, said = st.columns([1, 3])
        with name.container(gap=None):
            plain(each.name + mark(each, "name"), "title")
            plain(f"{each.layer} · {each.confidence} confidence", "muted")
        with said.container(gap=None):
            description(each.objective + mark(each, "objective"))
            names = ", ".join(code_span(symbol.name) for symbol in each.landmarks[:3])
            changes = reading.changes(each.history) if each.history else ""
            description(f"Landmarks: {names}. " * bool(names) + changes, "muted")


def _workflows(overview: Overview) -> None:
    for number, workflow in enumerate(overview.key_workflows):
        title = f"**{literal(workflow.name)}** {literal(workflow.description.replace('`', ''))}"
        with st.expander(title, expanded=not number):
            for place, step in enumerate(workflow.steps):
                _step(step, place, f"cite-step-{number}-{place}")
    if not overview.key_workflows:
        st.caption("No chain of calls was found from a route, a command or a public function.")


def _step(step: Step, place: int, key: str) -> None:
    name, said = st.columns([2, 3])
    with name.container(horizontal=True, wrap=False, gap="xsmall", vertical_alignment="center"):
        plain(f"{place + 1}." + " possibly" * step.possible, "muted")
        if st.button(code_span(step.name), key=key):
            open_viewer(step.evidence)
    with said.container(gap=None):
        description(step.description)
        description(reading.calls(step), "muted")


def _commands(overview: Overview) -> None:
    for number, each in enumerate(overview.commands):
        purpose, command, source = st.columns([1, 8, 3], vertical_alignment="center")
        purpose.markdown(f"**{each.purpose.capitalize()}**" + " (usual)" * each.implied)
        command.code(each.command, language=None)
        with source:
            citation_row([each.evidence], f"command-{number}")
    if not overview.commands:
        st.caption("No README, manifest or CI file says how to build, run or test this source.")

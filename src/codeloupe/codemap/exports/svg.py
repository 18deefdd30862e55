"""A layer as SVG, for the page and for the exported file. All text in it is escaped."""

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from html import escape
from pathlib import Path

from codeloupe.codemap.analysis.elements import STEPS
from codeloupe.codemap.exports.layout import CARD_HEIGHT, CARD_WIDTH, WIDTH, Layout
from codeloupe.codemap.model import Layer, MapNode, Pattern, Risk, Role
from codeloupe.text.wording import counted

STYLE = Path(__file__).with_name("svg.css")
UNKNOWN = "#8b87a5"
COLOURS: Mapping[Role | Risk | None, str] = {
    Role.GATEWAY: "#3b82f6",
    Role.ORCHESTRATOR: "#8b5cf6",
    Role.PROCESSOR: "#d946ef",
    Role.REPOSITORY: "#10b981",
    Role.ADAPTER: "#06b6d4",
    Role.MEDIATOR: "#ec4899",
    Role.VALIDATOR: "#eab308",
    Role.TRANSFORMER: "#f97316",
    Role.AGGREGATOR: "#65a30d",
    Role.DISPATCHER: "#ef4444",
    Role.FACTORY: "#b45309",
    Role.STRATEGY: "#84cc16",
    Role.SINK: "#0f766e",
    Risk.CRITICAL: "#e11d48",
    Risk.HIGH: "#f97316",
    Risk.MEDIUM: "#eab308",
    Risk.LOW: "#10b981",
    None: UNKNOWN,
}
_NAME_LENGTH, _SMALL_NAME_LENGTH, _DETAIL_LENGTH = 17, 22, 26


class Colouring(StrEnum):
    ROLE = "Role"
    RISK = "Risk"

    def of(self, node: MapNode) -> Role | Risk | None:
        return node.semantics.role if self is Colouring.ROLE else node.semantics.risk


def to_svg(
    layer: Layer, colouring: Colouring, selected: str = "", anchor: str | None = None
) -> str:
    """A `<div>` with the picture and its legend.

    With `anchor`, each card is a link to `#<anchor>-<its number>`. Otherwise it is a button.
    """
    layout = Layout(layer)
    own = f"{anchor}-{colouring}"  # a hidden SVG's arrowheads would not show in another
    numbers = {node.id: number for number, node in enumerate(layer.nodes)}
    parts = [
        f'<rect class="band" x="1" y="{band.top}" width="{WIDTH - 2}" height="{band.height}" '
        f'rx="12"/><text class="band-name" transform="translate(22 {band.top + band.height / 2}) '
        f'rotate(-90)">{escape(_band_name(band.name, int(band.height / 6.7)))}</text>'
        for band in layout.bands
    ]
    parts += _arrows(layer, layout, selected, own)
    steps = [node for node in layer.nodes if node.layer == STEPS]
    for node in layer.nodes:
        is_step = layer.pattern is Pattern.WORKFLOW and node in steps
        card = _card(node, layout, colouring, steps.index(node) + 1 if is_step else 0)
        button = f'tabindex="0" role="button" aria-pressed="{str(node.id == selected).lower()}"'
        link = f'href="#{anchor}-{numbers[node.id]}"' if anchor else button
        parts.append(
            f'<a class="node{" selected" * (node.id == selected)}" data-node="{numbers[node.id]}" '
            f"{link}>{card}</a>"
        )
    heads = "".join(
        f'<marker id="{name}-{own}" viewBox="0 0 10 10" refX="8" refY="5" markerWidth="11" '
        'markerHeight="11" markerUnits="userSpaceOnUse" orient="auto">'
        f'<path class="{name}" d="M0,1L10,5L0,9z"/></marker>'
        for name in ("head", "lit-head")
    )
    return (
        f'<div class="map"><svg viewBox="0 0 {WIDTH} {layout.height}" role="group" '
        f'aria-label="Map"><defs>{heads}</defs>{"".join(parts)}</svg>'
        f"{_legend(layer, colouring)}</div>"
    )


def _arrows(layer: Layer, layout: Layout, selected: str, heads: str) -> Iterator[str]:
    """The main flow, and all else that the selected node uses."""
    names = {node.id: node.name for node in layer.nodes}
    numbers = {node.id: number for number, node in enumerate(layer.nodes)}
    drawn = {(arrow.source, arrow.target) for arrow in layer.flow}
    drawn |= {(target, source) for source, target in drawn}
    own = (a for node in layer.nodes if node.id == selected for a in node.semantics.dependencies)
    arrows = [
        *layer.flow,
        *(a for a in own if a.target in names and (selected, a.target) not in drawn),
    ]
    most = max((arrow.count for arrow in arrows), default=1)
    for number, (arrow, path) in enumerate(zip(arrows, layout.paths(arrows), strict=True)):
        state = "lit" if selected in (arrow.source, arrow.target) else "dim" if selected else ""
        ends = f"{numbers[arrow.source]} {numbers[arrow.target]}"
        yield (
            f'<g class="link" data-arrow="{ends}">'
            f"<title>{escape(f'{names[arrow.source]} {arrow.label}')}</title>"
            f'<path class="reach" d="{path}"/>'
            f'<path class="arrow {state}{" minor" * (number >= len(layer.flow))}" d="{path}" '
            f'marker-end="url(#{"lit-" * (state == "lit")}head-{heads})" '
            f'stroke-width="{1.3 + 1.5 * (arrow.count / most) ** 0.5:.1f}"/></g>'
        )


def _card(node: MapNode, layout: Layout, colouring: Colouring, step: int) -> str:
    x, y = layout.corner(node.id)
    kind = colouring.of(node)
    name, detail = node.name, node.location
    if node.definition:
        owner, _, bare = node.definition.qualified.rpartition(".")
        name = bare if name == node.definition.qualified else name
        detail = owner or node.definition.path.rpartition("/")[2]
    detail = _ending(detail) if node.files else detail
    is_long = len(name) > _NAME_LENGTH
    lines = _wrapped(name) if is_long else [name]
    middle = 25 if len(lines) == 1 else 20
    texts = [
        f'<text class="name{" small" * is_long}" x="16" y="{middle + 16 * number}">'
        f"{escape(line)}</text>"
        for number, line in enumerate(lines)
    ]
    if len(lines) == 1:
        texts.append(f'<text class="detail" x="16" y="43">{escape(detail)}</text>')
    texts.append(f'<text class="kind" x="16" y="61">{str(kind or "").lower()}</text>')
    if node.files:
        texts.append(f'<text class="size" x="{CARD_WIDTH - 10}" y="61">{_size(node.lines)}</text>')
    if step:
        texts.append(f'<circle r="11" cx="2"/><text class="step" x="2" y="4">{step}</text>')
    return (
        f'<g transform="translate({x:.0f} {y:.0f})" style="--colour:{COLOURS[kind]}">'
        f"<title>{escape(f'{node.name}. {node.objective}'.replace('`', ''))}</title>"
        f'<rect class="card {node.type}" width="{CARD_WIDTH}" height="{CARD_HEIGHT}" rx="10"/>'
        f'<rect class="edge" x="5" y="10" width="4" height="{CARD_HEIGHT - 20}" rx="2"/>'
        f"{''.join(texts)}</g>"
    )


def _wrapped(name: str) -> list[str]:
    """At most two lines, broken between words, even those of an identifier."""
    lines = [""]
    for word in re.findall(r"[A-Z]*[^A-Z _/.]*[ _/.]*", name):
        if lines[-1] and len(lines[-1] + word.rstrip()) > _SMALL_NAME_LENGTH - 2:
            lines.append("")
        lines[-1] += word
    return [_cut(line, _SMALL_NAME_LENGTH) for line in (lines[0], "".join(lines[1:])) if line]


def _ending(path: str) -> str:
    """The end of a path, with as many whole folders as fit."""
    if len(path) <= _DETAIL_LENGTH:
        return path
    end = path[1 - _DETAIL_LENGTH :]
    return "…" + (end[end.index("/") :] if re.search(r"/\w", end) else end)


def _band_name(name: str, length: int) -> str:
    """A path keeps its end, which tells it from the other bands."""
    is_long_path = name.startswith("/") and len(name) > length
    return _cut(f"…{name[name.rindex('/') :]}" if is_long_path else name, length)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _size(lines: int) -> str:
    return f"{lines / 1000:.1f}k lines" if lines >= 1000 else counted(lines, "line")


def _legend(layer: Layer, colouring: Colouring) -> str:
    present = {colouring.of(node) for node in layer.nodes}
    keys = [
        f'<span><i style="background:{colour}"></i>{str(kind or "role unknown").lower()}</span>'
        for kind, colour in COLOURS.items()
        if kind in present
    ]
    if layer.flow:
        keys.append("<span><b>→</b>uses; thicker is more</span>")
    return f'<div class="legend">{"".join(keys)}</div>'

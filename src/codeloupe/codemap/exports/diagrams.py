"""A layer in Mermaid, and the components in C4. Names appear only inside escaped labels."""

import re

from codeloupe.codemap.model import Arrow, Layer, Overview
from codeloupe.graph.mermaid import escape
from codeloupe.reading.syntax.trivia import shorten

# In a PlantUML string these would end it, call the preprocessor, or begin a tag, link, style,
# list, heading or table.
_ACTIVE_IN_PLANTUML = re.compile(r"""["\\%$<>\[\]{}&~*|]|([_/=.-])(?=\1)|/(?=')|^[#=]""")


def mermaid(layer: Layer) -> str:
    keys = {node.id: f"n{number}" for number, node in enumerate(layer.nodes)}
    lines = ["flowchart TB"]
    if not layer.nodes:
        lines.append(f'n0["{escape(layer.trail[-1])}"]')
    for number, band in enumerate(layer.layer_order):
        lines.append(f'subgraph band{number}["{escape(band)}"]')
        lines += [f'  {keys[n.id]}["{escape(n.name)}"]' for n in layer.nodes if n.layer == band]
        lines.append("end")
    lines += [f'{keys[a.source]} -->|"{escape(_brief(a))}"| {keys[a.target]}' for a in layer.flow]
    return "\n    ".join(lines)


def plantuml(overview: Overview) -> str:
    """It includes only PlantUML's own standard library, so it renders with no network."""
    keys = {each.id: f"c{number}" for number, each in enumerate(overview.components)}
    lines = ["@startuml", "!include <C4/C4_Component>"]
    lines.append(f"title Components of {_inert(overview.source)}")
    for number, band in enumerate(overview.layer_order):
        lines.append(f'Boundary(band{number}, "{_inert(band)}", "layer") {{')
        for each in (each for each in overview.components if each.layer == band):
            texts = (each.name, each.location, shorten(each.objective.replace("`", ""), 140))
            quoted = ", ".join(f'"{_inert(text)}"' for text in texts)
            lines.append(f"  Component({keys[each.id]}, {quoted})")
        lines.append("}")
    for a in overview.business_flow:
        lines.append(f'Rel({keys[a.source]}, {keys[a.target]}, "{_inert(_brief(a))}")')
    return "\n".join([*lines, "@enduml", ""])


def _brief(arrow: Arrow) -> str:
    return re.split(r", | and ", arrow.label)[0]


def _inert(text: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return (
        _ACTIVE_IN_PLANTUML.sub(lambda found: f"<U+{ord(found[0]):04X}>", printable.strip()) or " "
    )

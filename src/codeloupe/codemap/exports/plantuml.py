"""The components as a C4 diagram in PlantUML. Names appear only inside escaped labels."""

import re

from codeloupe.codemap.model import NodeType, Overview
from codeloupe.codemap.presentation import short_label
from codeloupe.reading.syntax.trivia import shorten

# In a PlantUML string these would end it, call the preprocessor, or begin a tag, link, style,
# list, heading or table.
_ACTIVE_IN_PLANTUML = re.compile(r"""["\\%$<>\[\]{}&~*|]|([_/=.-])(?=\1)|/(?=')|^[#=]""")
_SHAPES = {NodeType.STORE: "ComponentDb", NodeType.SERVICE: "Component_Ext"}


def to_plantuml(overview: Overview) -> str:
    """It includes only PlantUML's own standard library, so it renders with no network."""
    keys = {each.id: f"c{number}" for number, each in enumerate(overview.components)}
    lines = ["@startuml", "!include <C4/C4_Component>"]
    lines.append(f"title Components of {_escape(overview.source)}")
    for number, band in enumerate(overview.layer_order):
        lines.append(f'Boundary(band{number}, "{_escape(band)}", "layer") {{')
        for each in (each for each in overview.components if each.layer == band):
            texts = (each.name, each.location, shorten(each.objective.replace("`", ""), 140))
            quoted = ", ".join(f'"{_escape(text)}"' for text in texts)
            lines.append(f"  {_SHAPES.get(each.type, 'Component')}({keys[each.id]}, {quoted})")
        lines.append("}")
    for a in overview.business_flow:
        lines.append(f'Rel({keys[a.source]}, {keys[a.target]}, "{_escape(short_label(a))}")')
    return "\n".join([*lines, "@enduml", ""])


def _escape(text: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return (
        _ACTIVE_IN_PLANTUML.sub(lambda found: f"<U+{ord(found[0]):04X}>", printable.strip()) or " "
    )

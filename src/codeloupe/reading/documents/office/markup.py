"""What the XML of Word, PowerPoint and Excel files has in common."""

from xml.etree.ElementTree import Element

DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_CONTENT = frozenset(["t", "sym", "graphicData"])


def name_of(element: Element) -> str:
    """The tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def is_on(setting: str | None) -> bool:
    """A switch that is present with no value is on."""
    return setting not in (None, "0", "false", "off")


def parents_of(root: Element, path: str) -> list[Element]:
    """The parents of the elements at a path. lxml would give each once for every child."""
    return list(dict.fromkeys(root.findall(f"{path}/..")))


def resolve_alternate_content(root: Element) -> Element:
    """Of content that is stored in several forms, keep the first form that can be read."""
    for parent in reversed(parents_of(root, ".//{*}AlternateContent")):
        for index, child in reversed(list(enumerate(parent))):
            if name_of(child) == "AlternateContent":
                forms = [form for form in child if _has_content(form)] or list(child)
                parent[index : index + 1] = list(forms[0]) if forms else []
    return root


def _has_content(form: Element) -> bool:
    return any(name_of(node) in _CONTENT for node in form.iter())

"""The buttons and forms of a front end: JSX attributes that say what to run."""

from collections.abc import Iterator

from codeloupe.graph.model import MODULE_NAME, qualified_name
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File
from codeloupe.tools.flows.index import FlowIndex
from codeloupe.tools.flows.model import Start, StartKind
from codeloupe.tools.flows.order import EVENT

_MAX_LABEL = 40


def events_in(file: File, source: str) -> Iterator[tuple[Start, Code]]:
    """Each event's start, with the expression that handles it."""
    for attribute in file.root.descendants("jsx_attribute") if "<" in file.text else ():
        handler = attribute.child(1)
        if EVENT.fullmatch(attribute.child(0).text) and handler and not handler.is_string:
            start = Start(
                source=source,
                path=file.path,
                start_line=attribute.start_line,
                end_line=attribute.end_line,
                name=_name(attribute),
                kind=StartKind.HANDLER,
                symbol=attribute.symbol,
            )
            yield start, handler


def handler_at(index: FlowIndex, start: Start) -> Code | None:
    file = index.file(start.path)
    events = events_in(file, index.source) if file else ()
    return next((handler for each, handler in events if each == start), None)


def _name(attribute: Code) -> str:
    """Such as `AddItem: Save (onSubmit)`."""
    owner = qualified_name(attribute.symbol)
    owner = attribute.path.rpartition("/")[2] if owner == MODULE_NAME else owner
    tag = attribute.parent
    element = tag.parent if tag.type == "jsx_opening_element" else tag
    submits = (a for a in element.descendants("jsx_attribute") if _is_submit(a))
    button = next((each.parent.parent for each in submits), element)
    label = " ".join(" ".join(each.text for each in button.descendants("jsx_text")).split())
    label = label if 0 < len(label) <= _MAX_LABEL else tag.child("name").text
    return f"{owner}: {label} ({attribute.child(0).text})"


def _is_submit(attribute: Code) -> bool:
    return attribute.child(0).text == "type" and attribute.child(1).string() == "submit"

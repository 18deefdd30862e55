"""An inventory as tables of text, for a page, a terminal or a file."""

from collections.abc import Iterable, Sequence

from codeloupe.graph.model import MODULE_NAME, qualified_name
from codeloupe.inventory.model import (
    Command,
    Context,
    Dependency,
    Endpoint,
    Gap,
    Inventory,
    Item,
    Kind,
    Request,
    Setting,
    Table,
    Use,
)
from codeloupe.text import markdown
from codeloupe.text.office import csv_bytes

HIDDEN = "(secret)"


def title(kind: Kind) -> str:
    return "Dependencies" if kind is Kind.DEPENDENCY else f"{kind.capitalize()}s"


def cells(item: Item) -> dict[str, str]:
    """By the title of each column. All items of a kind have the same columns."""
    shared = {"Context": str(item.context), "From": item.framework, "Place": item.label}
    return {"Name": item.name, **details(item), **shared}


def details(item: Item) -> dict[str, str]:
    """The cells that are particular to an item's kind."""
    match item:
        case Endpoint():
            handler = "(anonymous)" if item.handler_lines else _name(item.handler)
            return {"Handler": handler, "Guards": ", ".join(guard.name for guard in item.guards)}
        case Request():
            reaches = "this source" if item.endpoint else item.host
            return {"Sent by": _name(item.caller), "Reaches": reaches}
        case Table():
            return {
                "Model": _name(item.model),
                "Columns": ", ".join(column.name for column in item.columns),
                "Refers to": ", ".join(dict.fromkeys(each.table for each in item.relations)),
                "Read by": _users(item.reads),
                "Written by": _users(item.writes),
            }
        case Setting():
            return {
                "Default": HIDDEN if item.is_secret else item.default or "",
                "Read by": _users(item.reads),
                "Set in": ", ".join(dict.fromkeys(use.path for use in item.set_at)),
            }
        case Command(kind=Kind.JOB):
            return {"Schedule": item.schedule, "Runs": item.runs or _name(item.handler)}
        case Command():
            runs = item.runs if item.runs != item.name else ""
            usual = "(the tool's usual command)" * item.is_implied
            return {"Purpose": item.purpose, "Runs": runs or _name(item.handler) or usual}
        case Dependency():
            needed = "development" if item.is_for_development else ""
            return {"Wanted": item.wanted, "Locked": item.version, "Only for": needed}


def filtered(inventory: Inventory, text: str = "", contexts: Sequence[Context] = ()) -> Inventory:
    """The items in any of the contexts that have all the words somewhere in their row."""
    words = text.casefold().split()

    def is_kept(item: Item) -> bool:
        row = " ".join(cells(item).values()).casefold()
        return all(word in row for word in words) and (not contexts or item.context in contexts)

    return Inventory(tuple(filter(is_kept, inventory)), inventory.gaps)


def reason(gap: Gap) -> str:
    return f"{gap.reason} ({gap.path}:{gap.line})" if gap.path else gap.reason


def as_csv(inventory: Inventory) -> bytes:
    """One table. A gap is a row too, so that the file does not pass for a whole list."""
    rows = [{"Kind": str(item.kind), **cells(item)} for item in inventory]
    rows += ({"Kind": str(gap.kind), "Not whole": reason(gap)} for gap in inventory.gaps)
    header = list(dict.fromkeys(["Kind", "Name", *(column for row in rows for column in row)]))
    return csv_bytes([header, *([row.get(column, "") for column in header] for row in rows)])


def as_markdown(inventory: Inventory) -> bytes:
    sections = (_section(kind, inventory.of_kind(kind)) for kind in Kind)
    return "\n\n".join(["# Inventory", *filter(None, sections)]).encode(errors="replace") + b"\n"


def _section(kind: Kind, inventory: Inventory) -> str:
    rows = [cells(item) for item in inventory]
    escaped = ([_inert(cell) for cell in row.values()] for row in rows)
    gaps = markdown.bullets(_inert(reason(gap)) for gap in inventory.gaps)
    table = markdown.table(list(rows[0]), escaped) if rows else ""
    return markdown.section(title(kind), table, gaps and f"This list may not be whole:\n\n{gaps}")


def _inert(text: str) -> str:
    return markdown.escape(" ".join(text.split()))


def _name(symbol: str) -> str:
    name = qualified_name(symbol)
    return "(top level)" if name == MODULE_NAME else name


def _users(uses: Iterable[Use]) -> str:
    named = ((qualified_name(use.symbol), use.path) for use in uses)
    shown = (path if name in ("", MODULE_NAME) else name for name, path in named)
    return ", ".join(dict.fromkeys(shown))

"""Take the inventory of a small source that is written as one text."""

from codeloupe.graph.extract import extract_facts, has_facts
from codeloupe.graph.model import bare_name
from codeloupe.graph.resolve import evaluator_of, is_manifest, link_program
from codeloupe.inventory.build import take_inventory
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.encoding import decode_inventory, encode_inventory
from codeloupe.inventory.model import Endpoint, Inventory, Item, Kind, Table
from tests.graph.support import files_in


def project_of(text: str) -> Project:
    """A line `=== path` begins each file."""
    files = files_in(text)
    facts = {path: extract_facts(path, t) for path, t in files.items() if has_facts(path, t)}
    evaluator = evaluator_of(facts, {path: t for path, t in files.items() if is_manifest(path)})
    return Project(files, evaluator, link_program(evaluator, ()))


def inventory_of(text: str) -> Inventory:
    return decode_inventory(encode_inventory(take_inventory(project_of(text), strict=True)), "app")


def named(inventory: Inventory, kind: Kind | str) -> dict[str, Item]:
    return {item.name: item for item in inventory.of_kind(Kind(kind))}


def users_of(table: Table) -> tuple[set[str], set[str]]:
    """The names of the definitions that read a table, and of those that write it."""
    reads, writes = ({bare_name(u.symbol) for u in uses} for uses in (table.reads, table.writes))
    return reads, writes


def guards(inventory: Inventory) -> dict[str, list[str]]:
    return {each.name: [g.name for g in each.guards] for each in inventory.of_type(Endpoint)}


def handlers(inventory: Inventory) -> dict[str, str]:
    return {each.name: each.handler.partition("::")[2] for each in inventory.of_type(Endpoint)}

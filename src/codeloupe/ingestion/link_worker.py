"""The call graph's work in a worker process, where it cannot slow the pages down."""

from collections.abc import Mapping

from codeloupe.graph.extract import decode_facts, encode_facts, extract_facts
from codeloupe.graph.gc_pause import collector_paused
from codeloupe.graph.model import encode_links
from codeloupe.graph.resolve import evaluator_of, is_manifest, link_program
from codeloupe.ingestion.tasks import Task
from codeloupe.storage.graphs import Linked

NO_FACTS = b""


def extract_batch(tasks: list[Task]) -> list[bytes]:
    return list(map(_extract, tasks))


@collector_paused()
def link(facts: Mapping[str, bytes], texts: Mapping[str, str]) -> Linked:
    """`texts` holds the code, and the files that configure, build or deploy it."""
    # Extraction's workers import this module too, and need none of the inventory.
    from codeloupe.inventory.build import take_inventory
    from codeloupe.inventory.code.project import Project
    from codeloupe.inventory.encoding import encode_inventory

    decoded = {path: decode_facts(data) for path, data in facts.items() if data != NO_FACTS}
    manifests = {path: text for path, text in texts.items() if is_manifest(path)}
    evaluator = evaluator_of(decoded, manifests)
    links = link_program(evaluator, facts.keys() - decoded.keys())
    inventory = take_inventory(Project(texts, evaluator, links))
    return Linked(encode_links(links), encode_inventory(inventory))


def _extract(task: Task) -> bytes:
    try:
        return encode_facts(extract_facts(task.path, task.data.decode()))
    except Exception:  # the file is reported as not analysed, and the rest go on
        return NO_FACTS

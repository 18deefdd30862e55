"""The call graph's work in a worker process, where it cannot slow the pages down."""

from collections.abc import Mapping

from codeloupe.graph.extract import decode_facts, encode_facts, extract_facts
from codeloupe.graph.model import encode_links
from codeloupe.graph.resolve import resolve
from codeloupe.ingestion.tasks import Task

NO_FACTS = b""


def extract_batch(tasks: list[Task]) -> list[bytes]:
    return list(map(_extract, tasks))


def link(facts: Mapping[str, bytes], manifests: Mapping[str, str]) -> bytes:
    decoded = {path: decode_facts(data) for path, data in facts.items() if data != NO_FACTS}
    return encode_links(resolve(decoded, manifests, facts.keys() - decoded.keys()))


def _extract(task: Task) -> bytes:
    try:
        return encode_facts(extract_facts(task.path, task.data.decode()))
    except Exception:  # the file is reported as not analysed, and the rest go on
        return NO_FACTS

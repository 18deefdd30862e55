"""Measure the map of one large folder against its time until searchable, and against searches.

python -m benchmarks.maps FOLDER

Run it with nothing else busy. No model and no vectors are used.
"""

import argparse
import os
import statistics
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.scaling import timed, until_searchable
from codeloupe import Workbench

DEPTH = 3
FOLLOWED = 3
QUERIES = (
    "how is a request routed to its handler",
    "where are settings loaded",
    "validate user input",
    "open a database connection",
    "render a template",
    "how are errors reported",
    "cache expiry",
    "parse command line arguments",
    "send an email",
    "check permissions",
    "serialize to JSON",
    "upload a file",
    "write to the log",
    "retry after a failure",
    "sign a cookie",
    "format a date",
    "register a plugin",
    "run inside a transaction",
    "translate a message",
    "start the server",
)


def drills(bench: Workbench, source: str) -> dict[tuple[str, ...], float]:
    """The first opening of every component, and of the largest nodes under it."""
    times: dict[tuple[str, ...], float] = {}
    pending: list[tuple[str, ...]] = [(each.id,) for each in bench.overview(source).components]
    for crumbs in pending:
        times[crumbs] = timed(partial(bench.drill, source, crumbs))
        if len(crumbs) < DEPTH:
            nodes = sorted(bench.drill(source, crumbs).nodes, key=lambda node: -node.lines)
            pending += [(*crumbs, node.id) for node in nodes[:FOLLOWED]]
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    source = folder.name
    os.environ.update(CODELOUPE_PROVIDER="none", CODELOUPE_EMBEDDINGS="false")
    with tempfile.TemporaryDirectory() as home, Workbench(home) as bench:
        searchable = until_searchable(bench, folder)
        linked = timed(lambda: bench.ingest(folder, source))
        overview = timed(lambda: bench.overview(source))
        searches = timed(lambda: [bench.search(query, [source]) for query in QUERIES])
        times = drills(bench, source)
    slowest = max(times, key=lambda crumbs: times[crumbs])
    print(f"until searchable  {searchable:7.3f} s; the call graph took {linked:.1f} s more")
    print(f"overview          {overview:7.3f} s  {overview / searchable:.2f} of until searchable")
    print(f"twenty searches   {searches:7.3f} s")
    for name, seconds in (("median", statistics.median(times.values())), ("worst", times[slowest])):
        print(f"{name + ' drill':17} {seconds:7.3f} s  {seconds / searches:.2f} of twenty searches")
    print(f"The worst of {len(times)} drills was {' > '.join(slowest)}. Each target is 1 or less.")


if __name__ == "__main__":
    main()

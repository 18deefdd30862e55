"""Time the calls and the inventory of some folders, from the moment that search works.

python -m benchmarks.inventory_cost FOLDER...
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from codeloupe import Workbench

_RUNS = 3


def seconds(folder: Path) -> tuple[float, float]:
    """Until the calls are loaded, and from then until the inventory is."""
    with tempfile.TemporaryDirectory() as home, Workbench(home) as bench:
        bench.ingest(folder, "source", wait=False)
        searchable = time.perf_counter()
        bench.calls("source")
        resolved = time.perf_counter()
        bench.inventory("source")
        return resolved - searchable, time.perf_counter() - resolved


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the calls and the inventory.")
    parser.add_argument("folders", type=Path, nargs="+")
    os.environ["CODELOUPE_EMBEDDINGS"] = "false"
    for folder in parser.parse_args().folders:
        runs = [seconds(folder) for _ in range(_RUNS)]
        calls, inventory = map(statistics.median, zip(*runs, strict=True))
        print(f"{folder.name}: calls {calls:.2f} s, inventory {inventory:.2f} s later")


if __name__ == "__main__":
    main()

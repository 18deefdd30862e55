"""The processor time of the calls and of the inventory, from the moment that search works.

python -m benchmarks.inventory_cost FOLDER...
"""

import argparse
import os
import tempfile
from pathlib import Path

import psutil

from codeloupe import Workbench


def processor_seconds() -> float:
    """Of this process and its workers, those that have ended included."""
    own = psutil.Process()
    return float(sum(sum(each.cpu_times()[:4]) for each in (own, *own.children(recursive=True))))


def seconds(folder: Path) -> tuple[float, float]:
    """Until the calls are loaded, and from then until the inventory is."""
    with tempfile.TemporaryDirectory() as home, Workbench(home) as bench:
        bench.ingest(folder, "source", wait=False)
        searchable = processor_seconds()
        bench.calls("source")
        resolved = processor_seconds()
        bench.inventory("source")
        return resolved - searchable, processor_seconds() - resolved


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the calls and the inventory.")
    parser.add_argument("folders", type=Path, nargs="+")
    os.environ["CODELOUPE_EMBEDDINGS"] = "false"
    for folder in parser.parse_args().folders:
        calls, inventory = seconds(folder)
        print(f"{folder.name}: calls {calls:.2f} s, inventory {inventory:.2f} s more")


if __name__ == "__main__":
    main()

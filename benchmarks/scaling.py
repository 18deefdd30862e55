"""Measure updates, memory and growth on one large folder.

python -m benchmarks.scaling FOLDER

Run it with nothing else busy.
"""

import argparse
import shutil
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from codeloupe import Workbench

SETTLING_SECONDS = 2.5  # a file written more recently than this is hashed on every update
REPEATS = 3


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def resident_bytes(process: psutil.Process) -> int:
    """A process and all its descendants."""
    with suppress(psutil.Error):
        return process.memory_info().rss + sum(map(resident_bytes, process.children()))
    return 0


@contextmanager
def sampling_memory(process: psutil.Process) -> Iterator[list[int]]:
    samples: list[int] = []
    done = threading.Event()

    def sample() -> None:
        while not done.wait(0.25):
            samples.append(resident_bytes(process))

    threading.Thread(target=sample, daemon=True).start()
    yield samples
    done.set()


def until_searchable(bench: Workbench, folder: Path) -> float:
    name = folder.name
    return timed(lambda: (bench.ingest(folder, name, wait=False), bench.search("read", [name])))


def cold(folder: Path) -> float:
    with tempfile.TemporaryDirectory() as home, Workbench(home) as bench:
        return until_searchable(bench, folder)


def measure_growth(whole: Path, tenth: Path) -> None:
    for file in sorted(path for path in whole.rglob("*") if path.is_file())[::10]:
        target = tenth / file.relative_to(whole)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, target)
    cold(tenth)  # pays for imports
    small, large = (statistics.median(cold(f) for _ in range(REPEATS)) for f in (tenth, whole))
    print(f"a tenth of the files {small:.2f} s, all {large:.2f} s, ratio {large / small:.1f}")


def measure_updates(folder: Path, home: Path) -> None:
    with sampling_memory(psutil.Process()) as memory, Workbench(home) as bench:
        first = until_searchable(bench, folder)
        bench.ingest(folder, folder.name)
        edited = folder / bench.symbols(folder.name)[0].path
        updates = []
        for _ in range(REPEATS):
            edited.write_bytes(edited.read_bytes() + b"\n\n")
            updates.append(until_searchable(bench, folder))
            bench.ingest(folder, folder.name)
    update = statistics.median(updates)
    print(f"cold {first:.2f} s, one-file update {update:.2f} s, ratio {update / first:.2f}")
    print(f"peak memory with workers {max(memory) / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure updates, memory and growth.")
    parser.add_argument("folder", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        whole = Path(shutil.copytree(parser.parse_args().folder, Path(scratch, "whole")))
        time.sleep(SETTLING_SECONDS)
        measure_growth(whole, Path(scratch, "tenth"))
        measure_updates(whole, Path(scratch, "home"))


if __name__ == "__main__":
    main()

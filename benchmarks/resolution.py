"""Time the call graph against jedi on one Python package. jedi must be installed.

python -m benchmarks.resolution PACKAGE_FOLDER
"""

import argparse
import ast
import importlib
import os
import tempfile
import time
from pathlib import Path

from codeloupe import Workbench


def codeloupe_seconds(package: Path) -> float:
    """From the moment that search works until every call is resolved and loaded."""
    os.environ["CODELOUPE_EMBEDDINGS"] = "false"
    with tempfile.TemporaryDirectory() as home, Workbench(home) as bench:
        bench.ingest(package, "package", wait=False)
        start = time.perf_counter()
        bench.calls("package")
        return time.perf_counter() - start


def jedi_seconds(package: Path) -> float:
    """Go to the definition at every call site."""
    jedi = importlib.import_module("jedi")
    start = time.perf_counter()
    project = jedi.Project(package.parent)
    for file in package.rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        script = jedi.Script(text, path=file, project=project)
        lines = text.split("\n")
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Call) and node.func.end_lineno and node.func.end_col_offset:
                line = node.func.end_lineno
                column = len(lines[line - 1].encode()[: node.func.end_col_offset].decode())
                script.goto(line, column, follow_imports=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the call graph against jedi.")
    parser.add_argument("package", type=Path)
    package = parser.parse_args().package
    ours, theirs = codeloupe_seconds(package), jedi_seconds(package)
    print(f"Codeloupe {ours:.2f} s, jedi {theirs:.2f} s, ratio {ours / theirs:.3f}")


if __name__ == "__main__":
    main()

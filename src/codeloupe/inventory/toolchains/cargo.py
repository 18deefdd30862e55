"""Cargo.toml and Cargo.lock."""

import re
from collections.abc import Iterator

from codeloupe.inventory.formats.files import Files, folder_of, folders_above
from codeloupe.inventory.model import Dependency
from codeloupe.inventory.toolchains.common import Task, dependency, locked_packages, usual_check
from codeloupe.inventory.toolchains.purposes import Purpose

_MANIFEST = r"Cargo\.toml"
_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")
_MIGRATORS = {"sqlx": "sqlx migrate run", "diesel": "diesel migration run"}
_SERIES = re.compile(r"(?:0\.)*\d+")


def tasks(files: Files) -> Iterator[Task]:
    for path in files.named(_MANIFEST):
        manifest, folder = files.tree(path), folder_of(path)
        line = (manifest["package"] or manifest["workspace"]).line or 1
        yield Task("cargo build", Purpose.BUILD, path, line)
        yield usual_check("cargo test", Purpose.TEST, path, line)
        if manifest["bin"] or f"{folder}src/main.rs" in files:
            yield Task("cargo run", Purpose.RUN, path, line)
        for entry in manifest["dependencies"].all(*_MIGRATORS):
            if any(each.startswith(f"{folder}migrations/") for each in files):
                yield Task(_MIGRATORS[entry.key], Purpose.MIGRATE, path, entry.line)


def dependencies(files: Files) -> Iterator[Dependency]:
    for path in files.named(_MANIFEST):
        manifest = files.tree(path)
        above = (files.tree(f"{folder}Cargo.toml")["workspace"] for folder in folders_above(path))
        shared = next(filter(None, above), manifest["workspace"])["dependencies"]
        locked = locked_packages(files.text(files.nearest(path, "Cargo.lock")))
        for section in (
            s for table in (manifest, *manifest["target"]) for s in table.all(*_SECTIONS)
        ):
            for entry in section:
                stated = shared[entry.key] if entry["workspace"] else entry
                name = stated["package"].text or entry.key
                wanted = stated.text or (stated["version"] or stated["git"] or stated["path"]).text
                version = _compatible(locked.get(name, []), wanted)
                is_dev = section.key != "dependencies"
                yield dependency("Cargo", path, entry.line, name, wanted, version, is_dev)


def _compatible(versions: list[str], wanted: str) -> str:
    """A lock file may hold several versions of a crate, one for each incompatible series."""
    series = _SERIES.search(wanted)
    fitting = [each for each in versions if series and f"{each}.".startswith(f"{series[0]}.")]
    return ", ".join(fitting or versions)

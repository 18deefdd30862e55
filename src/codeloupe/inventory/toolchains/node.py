"""package.json, with the lock files of npm, Yarn, pnpm and Bun."""

import re
from collections.abc import Iterator
from functools import lru_cache
from posixpath import basename

from codeloupe.inventory.formats.files import Files, folder_of, folders_above
from codeloupe.inventory.formats.tree import MalformedError, Node, yaml_documents
from codeloupe.inventory.model import Dependency
from codeloupe.inventory.toolchains.common import Task, dependency, script
from codeloupe.inventory.toolchains.purposes import Purpose

_MANIFEST = r"package\.json"
_LOCKS = {
    "bun.lock": "bun",
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}
_SIGNS = _LOCKS | {"bunfig.toml": "bun", "pnpm-workspace.yaml": "pnpm", ".yarnrc.yml": "yarn"}
_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies")
_CHECKS = ("lint", "typecheck", "test")
_HOOK = re.compile(r"(?:pre|post)(.+)")
_LIFECYCLE = ("install", "publish", "publishOnly", "pack", "version", "pare")
_YARN_ENTRY = re.compile(r'(?m)^(\S.*):\n  version:? "?([^"\n]+)')


def tasks(files: Files) -> Iterator[Task]:
    for path in files.named(_MANIFEST):
        manifest, tool = files.tree(path), _package_manager(files, path)
        lock_folder = folder_of(files.nearest(path, *_LOCKS) or path)
        needs = manifest.all(*_SECTIONS, "workspaces")
        if needs and not (lock_folder != folder_of(path) and _is_workspace(files, lock_folder)):
            yield Task(f"{tool} install", Purpose.INSTALL, path, needs[0].line)
        names = {entry.key for entry in manifest["scripts"]}
        checks = names.intersection(_CHECKS) or {"build"}
        for entry in manifest["scripts"]:
            hook = _HOOK.fullmatch(entry.key)
            is_hook = hook and (hook[1] in names or hook[1] in _LIFECYCLE)
            if entry.text and not is_hook and "no test specified" not in entry.text:
                yield script(f"{tool} run", path, entry, entry.text, entry.key in checks)


def dependencies(files: Files) -> Iterator[Dependency]:
    for path in files.named(_MANIFEST):
        tool = _package_manager(files, path)
        lock = files.nearest(path, *(name for name, owner in _LOCKS.items() if owner == tool))
        for section in files.tree(path).all(*_SECTIONS):
            for entry in section:
                version = _locked(files, lock, path, section.key, entry) if lock else ""
                is_dev = section.key == "devDependencies"
                yield dependency(tool, path, entry.line, entry.key, entry.text, version, is_dev)


def _package_manager(files: Files, path: str) -> str:
    for folder in folders_above(path):
        stated = files.tree(f"{folder}package.json")["packageManager"].text.partition("@")[0]
        if stated in _LOCKS.values():
            return stated
        if found := next((tool for name, tool in _SIGNS.items() if folder + name in files), ""):
            return found
    return "npm"


def _is_workspace(files: Files, folder: str) -> bool:
    is_listed = files.tree(f"{folder}package.json")["workspaces"]
    return bool(is_listed) or f"{folder}pnpm-workspace.yaml" in files


def _locked(files: Files, lock: str, path: str, section: str, entry: Node) -> object:
    name, within = entry.key, path.removeprefix(folder_of(lock))
    if folder_of(within) and not _is_workspace(files, folder_of(lock)):
        return ""  # that lock file is another project's
    match _LOCKS[basename(lock)]:
        case "yarn":
            versions = _yarn_versions(files.text(lock))
            return versions.get(f"{name}@{entry.text}") or versions.get(f"{name}@npm:{entry.text}")
        case "pnpm":
            root = _pnpm_projects(files.text(lock))
            project = root["importers"][folder_of(within).rstrip("/") or "."] or root
            found = project[section][name]
            return re.split(r"[(_]", found["version"].text or found.text)[0]
        case "bun":
            own = files.json_value(lock, "packages", f"{files.tree(path)['name'].text}/{name}")
            listed = own or files.json_value(lock, "packages", name)
            return str(listed[0]).rpartition("@")[2] if isinstance(listed, list) and listed else ""
    for folder in folders_above(within):
        if version := files.json_value(lock, "packages", f"{folder}node_modules/{name}", "version"):
            return version
    return files.json_value(lock, "dependencies", name, "version")


@lru_cache(maxsize=2)
def _yarn_versions(lock: str) -> dict[str, str]:
    return {
        wanted.strip(' "'): version
        for heading, version in _YARN_ENTRY.findall(lock)
        for wanted in heading.split(",")
    }


@lru_cache(maxsize=2)
def _pnpm_projects(lock: str) -> Node:
    """Only the start of its last document names the direct dependencies."""
    try:
        start = lock.rpartition("\n---\n")[2].partition("\npackages:")[0]
        return next(iter(yaml_documents(start)), Node())
    except MalformedError:
        return Node()

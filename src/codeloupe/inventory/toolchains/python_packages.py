"""The packages that a Python project needs, with the versions of its lock file."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from posixpath import basename

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from codeloupe.inventory.formats.files import Files, folder_of
from codeloupe.inventory.formats.lines import logical_lines
from codeloupe.inventory.formats.tree import Node
from codeloupe.inventory.model import Dependency
from codeloupe.inventory.toolchains.common import dependency, locked_packages

_LOCKS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"}
_REQUIREMENTS = re.compile(r"(?:.*/)?(?:[^/]*requirements[^/]*|requirements/[^/]*)\.(?:txt|in)")
_DEVELOPMENT = re.compile(r"(?i)(?<![a-z])(?:dev\w*|test\w*|lint|docs?|typing|ci|local)(?![a-z])")
_AFTER_REQUIREMENT = re.compile(r"\s+(?:#|--)")
_PIN = re.compile(r"(?m)^([\w.-]+)(?:\[[^\]]*\])?==([\w.!+]+)")
_SETUP_CFG = re.compile(r"(?m)^install_requires\s*=((?:.*\n[ \t]+)*.*)")


def dependencies(files: Files) -> Iterator[Dependency]:
    found = [*_of_projects(files), *_of_setup_files(files)]
    declared = {folder_of(each.path) for each in found}
    yield from found
    for path in filter(_REQUIREMENTS.fullmatch, files):
        text = files.text(path)
        has_input = path.endswith(".txt") and f"{path.removesuffix('txt')}in" in files
        if not (has_input or ("# via" in text and folder_of(path) in declared)):  # else a lock
            is_dev = bool(_DEVELOPMENT.search("/".join(path.split("/")[-2:])))
            for number, line in logical_lines(text):
                written = _AFTER_REQUIREMENT.split(line.strip())[0]
                yield from _required(files, path, Node(line=number, text=written), is_dev)


def _of_projects(files: Files) -> Iterator[Dependency]:
    for path in files.named(r"pyproject\.toml"):
        manifest = files.tree(path)
        project, tools = manifest["project"], manifest["tool"]
        lists = [(project["dependencies"], False), (tools["uv"]["dev-dependencies"], True)]
        lists += [(e, bool(_DEVELOPMENT.search(e.key))) for e in project["optional-dependencies"]]
        groups = (*manifest["dependency-groups"], *tools["pdm"]["dev-dependencies"])
        for listed, is_dev in (*lists, *((group, True) for group in groups)):
            for entry in listed:
                yield from _required(files, path, entry, is_dev)
        poetry = tools["poetry"]
        yield from _of_table(files, path, poetry["dependencies"], False)
        for table in (poetry["dev-dependencies"], *(g["dependencies"] for g in poetry["group"])):
            yield from _of_table(files, path, table, True)
    for path in files.named("Pipfile"):
        for table in files.tree(path).all("packages", "dev-packages"):
            yield from _of_table(files, path, table, table.key != "packages")


def _of_setup_files(files: Files) -> Iterator[Dependency]:
    for path in files.named(r"setup\.py"):
        for entry in _install_requires(files.text(path)):
            yield from _required(files, path, entry, False)
    for path in files.named(r"setup\.cfg"):
        if found := _SETUP_CFG.search(text := files.text(path)):
            first = text.count("\n", 0, found.start()) + 1
            for number, line in enumerate(found[1].split("\n"), first):
                yield from _required(files, path, Node(line=number, text=line.strip()), False)


def _install_requires(source: str) -> Iterator[Node]:
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    assigned = {ast.unparse(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}
    for node in nodes:
        if isinstance(node, ast.keyword) and node.arg == "install_requires":
            value = assigned.get(ast.unparse(node.value), node.value)
            for item in value.elts if isinstance(value, ast.List | ast.Tuple) else ():
                if isinstance(item, ast.Constant):
                    yield Node(line=item.lineno, text=str(item.value))


def _of_table(files: Files, path: str, table: Node, is_dev: bool) -> Iterator[Dependency]:
    for entry in (entry for entry in table if entry.key != "python"):
        wanted = entry.text or entry["version"].text or entry["git"].text
        yield _dependency(files, path, entry.line, entry.key, wanted, is_dev)


def _required(files: Files, path: str, entry: Node, is_dev: bool) -> Iterator[Dependency]:
    try:
        required = Requirement(entry.text)
    except InvalidRequirement:  # an option such as -r, or a group that includes another
        return
    bounds = sorted(map(str, required.specifier), reverse=True)  # the lower one first
    yield _dependency(
        files, path, entry.line, required.name, required.url or ",".join(bounds), is_dev
    )


def _dependency(
    files: Files, path: str, line: int, name: str, wanted: str, is_dev: bool
) -> Dependency:
    key = canonicalize_name(name)
    lock = "" if _REQUIREMENTS.fullmatch(path) else files.nearest(path, *_LOCKS)
    tool = _LOCKS.get(basename(lock), "pip")
    if tool == "pipenv":
        pinned = files.json_value(lock, "develop" if is_dev else "default", key, "version")
        version = str(pinned or "").removeprefix("==")
    elif lock:
        version = ", ".join(locked_packages(files.text(lock)).get(key, ()))
    else:
        is_list = _REQUIREMENTS.fullmatch(path)
        pins = f"{path.rpartition('.')[0]}.txt" if is_list else f"{folder_of(path)}requirements.txt"
        version = _pins(files.text(pins)).get(key, "")
    return dependency(tool, path, line, name, wanted, version, is_dev)


@lru_cache(maxsize=2)
def _pins(text: str) -> dict[str, str]:
    return {canonicalize_name(name): pin for name, pin in _PIN.findall(text) if pin[-1] != "."}

""".NET's solutions and project files, with NuGet's central versions and lock file."""

import re
import shlex
from collections.abc import Iterator
from posixpath import basename

from codeloupe.inventory.formats.files import Files, folder_of
from codeloupe.inventory.formats.tree import Node
from codeloupe.inventory.model import Dependency
from codeloupe.inventory.toolchains.common import Task, dependency, line_with, usual_check
from codeloupe.inventory.toolchains.purposes import Purpose

_PROJECT = r".+\.(?:cs|fs|vb)proj"
_SOLUTION = r".+\.slnx?"
_PROPERTY = re.compile(r"\$\((\w+)\)")


def tasks(files: Files) -> Iterator[Task]:
    solutions = files.named(_SOLUTION)
    folders = [folder_of(path) for path in solutions]
    for path in solutions:
        name = f" {shlex.quote(basename(path))}" if folders.count(folder_of(path)) > 1 else ""
        yield Task(f"dotnet build{name}", Purpose.BUILD, path)
        yield usual_check(f"dotnet test{name}", Purpose.TEST, path)
    for path in files.named(_PROJECT):
        project, text = files.tree(path), files.text(path)
        is_program = any(kind.text.endswith("Exe") for kind in project.descendants("OutputType"))
        if not path.startswith(tuple(folders)):
            yield Task("dotnet build", Purpose.BUILD, path, check="dotnet build")
        if _is_test_project(text):
            yield usual_check("dotnet test", Purpose.TEST, path)
        elif is_program or project["Sdk"].text.endswith((".Web", ".Worker")):
            yield Task("dotnet run", Purpose.RUN, path, project.line)
        if tool := re.search(r"EntityFrameworkCore\.(?:Design|Tools)", text):
            yield Task("dotnet ef database update", Purpose.MIGRATE, path, line_with(text, tool[0]))


def dependencies(files: Files) -> Iterator[Dependency]:
    for path in files.named(rf"{_PROJECT}|Directory\.Build\.props"):
        project = files.tree(path)
        central = files.tree(files.nearest(path, "Directory.Packages.props"))
        scopes = (files.tree(files.nearest(path, "Directory.Build.props")), central, project)
        values = {e.key: e.text for s in scopes for g in s.all("PropertyGroup") for e in g}
        versions = {e["Include"].text.lower(): e for e in central.descendants("PackageVersion")}
        lock, is_test = f"{folder_of(path)}packages.lock.json", _is_test_project(files.text(path))
        for entry in project.descendants("PackageReference"):
            if name := entry["Include"].text:
                stated = entry["VersionOverride"] or entry["Version"]
                wanted = _filled(stated or versions.get(name.lower(), entry)["Version"], values)
                is_dev = is_test or entry["PrivateAssets"].text.lower() == "all"
                version = _locked(files, lock, name)
                yield dependency("NuGet", path, entry.line, name, wanted, version, is_dev)
    for path in files.named(r"packages\.config"):
        for entry in files.tree(path).all("package"):
            version = entry["version"].text
            yield dependency("NuGet", path, entry.line, entry["id"].text, version, version)


def _is_test_project(text: str) -> bool:
    return "Microsoft.NET.Test.Sdk" in text


def _filled(stated: Node, values: dict[str, str]) -> str:
    return _PROPERTY.sub(lambda found: values.get(found[1], found[0]), stated.text)


def _locked(files: Files, lock: str, name: str) -> object:
    targets = files.json_value(lock, "dependencies")
    found = (
        files.json_value(lock, "dependencies", str(t), name, "resolved") for t in targets or ()
    )
    return next(filter(None, found), "")

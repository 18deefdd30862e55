"""The usual lint and test commands of a source, read from its index. None is run here."""

import json
import re
import sys
from collections.abc import Iterator, Sequence

from codeloupe.planning.model import SuggestedCheck
from codeloupe.search.roles import Role, role
from codeloupe.storage.generation import Generation

_PYTHON_SETUP = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "setup.py")
_BY_MANIFEST = {
    "go.mod": ("go vet ./...", "go test ./..."),
    "Cargo.toml": ("cargo test",),
    "pom.xml": ("mvn -q test",),
    "build.gradle": ("gradle test",),
    "build.gradle.kts": ("gradle test",),
    "build.sbt": ("sbt test",),
    "Package.swift": ("swift test",),
    ".rspec": ("bundle exec rspec",),
    "phpunit.xml": ("vendor/bin/phpunit",),
    "phpunit.xml.dist": ("vendor/bin/phpunit",),
}
_MANIFESTS = {*_PYTHON_SETUP, *_BY_MANIFEST, "package.json", "Makefile"}
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}
_PLAIN_FOLDER = re.compile(r"\w[\w./-]*")  # any other would need quoting, which differs by shell


def suggest_checks(generation: Generation, root: str, files: Sequence[str]) -> list[SuggestedCheck]:
    """For the project at `root`, and for the nearest project around each of `files`."""
    paths = {file.path for file in generation.files}
    projects = {path.removesuffix(name) for path in paths if (name := _name(path)) in _MANIFESTS}
    nearest = (max(filter(f.startswith, {root, *projects}), key=len, default=root) for f in files)
    found = []
    for folder in dict.fromkeys([root, *nearest]):
        inner = folder.removeprefix(root).rstrip("/")
        if not inner or _PLAIN_FOLDER.fullmatch(inner):
            move = f"cd {inner} && " if inner else ""
            project = _Project(generation, paths, folder)
            found += [SuggestedCheck(move + command, why) for command, why in project.commands()]
    return list({check.command: check for check in found}.values())


def _name(path: str) -> str:
    return path.rpartition("/")[2]


class _Project:
    def __init__(self, generation: Generation, paths: set[str], folder: str) -> None:
        self._generation = generation
        self._folder = folder
        self._paths = {path.removeprefix(folder) for path in paths if path.startswith(folder)}

    def commands(self) -> list[tuple[str, str]]:
        found = [*self._python_linters(), *self._python_tests(), *self._node(), *self._others()]
        targets = re.findall(
            r"^(lint|test|check)[ \t]*:(?!=)", self._text("Makefile"), re.MULTILINE
        )
        return found or [
            (f"make {target}", f"Makefile has a {target} target") for target in targets
        ]

    def _python_linters(self) -> Iterator[tuple[str, str]]:
        setup = "\n".join(map(self._text, _PYTHON_SETUP))
        for tool, command in (("ruff", "ruff check ."), ("flake8", "flake8"), ("mypy", "mypy")):
            own_files = {f"{tool}.toml", f".{tool}.toml", f".{tool}", f"{tool}.ini"} & self._paths
            section = re.search(rf"^\[(?:tool\.)?{tool}\b.*\n(?:(?!\[).*\n)*", setup, re.MULTILINE)
            names_files = section and re.search(r"^(?:files|packages)\b", section[0], re.MULTILINE)
            if own_files or section:
                where = " ." if tool == "mypy" and not names_files else ""
                yield f"python -m {command}{where}", f"{tool} is configured"

    def _python_tests(self) -> Iterator[tuple[str, str]]:
        tests = [path for path in self._paths if path.endswith(".py") and role(path) is Role.TEST]
        names_pytest = any("pytest" in self._text(name) for name in _PYTHON_SETUP)
        if "manage.py" in self._paths and not names_pytest:
            yield "python manage.py test", "it is a Django project"
        elif "tests/runtests.py" in self._paths and not names_pytest:
            yield "python tests/runtests.py", "it has its own test runner"
        elif tests:
            yield "python -m pytest -q", "it has Python tests"

    def _node(self) -> Iterator[tuple[str, str]]:
        try:
            scripts = dict(json.loads(self._text("package.json"))["scripts"])
        except (ValueError, KeyError, TypeError, RecursionError):
            return
        runner = next((tool for lock, tool in _LOCK_FILES.items() if lock in self._paths), "npm")
        names = [name for name in ("lint", "typecheck", "test") if name in scripts]
        for name in names or [name for name in scripts if name == "build"]:
            if "no test specified" not in str(scripts[name]):
                yield f"{runner} run {name}", f"package.json runs: {scripts[name]}"

    def _others(self) -> Iterator[tuple[str, str]]:
        wrapper = "gradlew" if sys.platform == "win32" else "./gradlew"
        for manifest, commands in _BY_MANIFEST.items():
            for command in commands if manifest in self._paths else ():
                has_wrapper = "gradlew" in self._paths
                yield (
                    command.replace("gradle", wrapper) if has_wrapper else command,
                    f"it has {manifest}",
                )
        if any(path.endswith((".sln", ".csproj")) and "/" not in path for path in self._paths):
            yield "dotnet test", "it is a .NET project"

    def _text(self, name: str) -> str:
        if name not in self._paths:
            return ""
        return self._generation.text(self._generation.file(self._folder + name))

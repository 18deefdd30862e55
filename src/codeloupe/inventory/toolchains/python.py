"""How a Python project is installed, run, tested and migrated."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename

from codeloupe.inventory.formats.files import Files, folder_of, folders_above
from codeloupe.inventory.formats.tree import Node
from codeloupe.inventory.toolchains.common import Task, line_with, script
from codeloupe.inventory.toolchains.purposes import Purpose
from codeloupe.reading.test_paths import is_test_path

_SETUP = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "setup.py")
_SIGNS = (*_SETUP, "requirements.txt", "Pipfile", "manage.py", "alembic.ini")
_MANAGERS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile": "pipenv"}
_INSTALLS = {"uv": "uv sync", "poetry": "poetry install", "pdm": "pdm install"}
_INSTALLS |= {"pipenv": "pipenv install --dev"}
_LINTERS = {"ruff": "ruff check .", "flake8": "flake8", "mypy": "mypy"}
_TASK_TABLES = {
    "pdm run": ("pdm", "scripts"),
    "poe": ("poe", "tasks"),
    "task": ("taskipy", "tasks"),
    "hatch run": ("hatch", "envs", "default", "scripts"),
}


def tasks(files: Files) -> Iterator[Task]:
    folders = {folder_of(path) for path in files.named("|".join(map(re.escape, _SIGNS)))}
    owners = {folder for folder in folders if not is_test_path(f"{folder}a")}
    tests = defaultdict(list)
    for path in (path for path in files if path.endswith(".py") and is_test_path(path)):
        tests[next((each for each in folders_above(path) if each in owners), "")].append(path)
    for folder in sorted(folders | {""}):
        project = _Project(files, folder)
        yield from project.installs()
        yield from project.scripts()
        yield from project.frameworks()
        yield from project.linters()
        yield from project.tests(tests[folder])


class _Project:
    def __init__(self, files: Files, folder: str) -> None:
        self._files = files
        self._folder = folder
        self._path = f"{folder}pyproject.toml"
        self._manifest = files.tree(self._path)
        self._lock = files.nearest(self._path, *_MANAGERS)
        is_poetry = self._manifest["tool"]["poetry"]
        self._manager = _MANAGERS.get(basename(self._lock), "poetry" if is_poetry else "")
        self._run = f"{self._manager} run " if self._manager else ""

    def installs(self) -> Iterator[Task]:
        declared = self._manifest["project"] or self._manifest["tool"]["poetry"]
        if self._manager and (declared or folder_of(self._lock) == self._folder):
            path = self._path if self._manifest else self._lock
            yield Task(_INSTALLS[self._manager], Purpose.INSTALL, path, declared.line or 1)
        elif path := self._first("requirements.txt"):
            yield Task("pip install -r requirements.txt", Purpose.INSTALL, path)
        elif path := self._path if declared else self._first("setup.py"):
            yield Task("pip install .", Purpose.INSTALL, path, declared.line or 1)

    def scripts(self) -> Iterator[Task]:
        tools = self._manifest["tool"]
        for entry in (*self._manifest["project"]["scripts"], *tools["poetry"]["scripts"]):
            command = self._run + shlex.quote(entry.key)
            yield Task(command, Purpose.RUN, self._path, entry.line, entry.text, is_implied=False)
        for runner, keys in _TASK_TABLES.items():
            table = tools
            for key in keys:
                table = table[key]
            for entry in (entry for entry in table if not entry.key.startswith("_")):
                body = entry["cmd"] or entry["shell"] or entry["composite"] or entry
                yield script(runner, self._path, entry, "\n".join(filter(None, body.texts)))

    def frameworks(self) -> Iterator[Task]:
        if path := self._first("manage.py"):
            if "django" in self._files.text(path):
                yield Task(f"{self._run}python manage.py runserver", Purpose.RUN, path)
                yield Task(f"{self._run}python manage.py migrate", Purpose.MIGRATE, path)
        elif path := self._first("alembic.ini"):
            if "current_app" in self._files.text(f"{self._folder}env.py"):  # Flask-Migrate's
                above = folder_of(self._folder.rstrip("/"))
                yield Task(f"{self._run}flask db upgrade", Purpose.MIGRATE, path, folder=above)
            else:
                yield Task(f"{self._run}alembic upgrade head", Purpose.MIGRATE, path)

    def linters(self) -> Iterator[Task]:
        for tool, command in _LINTERS.items():
            path, section = self._configuration(tool)
            if tool == "mypy" and not (section["files"] or section["packages"]):
                command += " ."
            if path:
                check = f"python -m {command}"
                yield Task(self._run + command, Purpose.LINT, path, section.line or 1, check=check)

    def tests(self, tests: list[str]) -> Iterator[Task]:
        texts = {path: self._files.text(path) for path in (self._folder + n for n in _SETUP)}
        with_pytest = self._configuration("pytest")[0] or next(
            (path for path, text in texts.items() if "pytest" in text), ""
        )
        runner = self._first("manage.py", "tests/runtests.py")
        if runner and not with_pytest:
            own = "tests/runtests.py" if runner.endswith("runtests.py") else "manage.py test"
            command = f"python {own}"
            yield Task(
                self._run + command, Purpose.TEST, runner, check=command, folder=self._folder
            )
        elif tests == [f"{self._folder}tests.py"]:  # pytest would not find it by that name
            module = "unittest" if "unittest" in self._files.text(tests[0]) else "pytest"
            command = f"python -m {module} tests.py"
            yield Task(self._run + command, Purpose.TEST, tests[0], check=command)
        elif tests or self._configuration("pytest")[0]:
            path = with_pytest or min(tests)
            line = self._configuration("pytest")[1].line or line_with(texts.get(path, ""), "pytest")
            command, check = f"{self._run}pytest", "python -m pytest -q"
            yield Task(command, Purpose.TEST, path, line, check=check, folder=self._folder)
        path, section = self._configuration("tox")
        if path and section:
            yield Task("tox", Purpose.TEST, path, section.line)

    def _configuration(self, tool: str) -> tuple[str, Node]:
        """The file that configures a tool, and the tool's section with its keys."""
        if section := self._manifest["tool"][tool]:
            return self._path, section
        heading = re.compile(rf"(?m)^\[(?:tool:)?{tool}\].*\n?((?:(?!\[).*\n)*)")
        for path in (self._folder + name for name in (f"{tool}.ini", "setup.cfg", "tox.ini")):
            text = self._files.text(path)
            if found := heading.search(text):
                line = text.count("\n", 0, found.start()) + 1
                keys = [Node(key, line) for key in re.findall(r"(?m)^\w+", found[1])]
                return path, Node(tool, line, children=keys)
        return self._first(f"{tool}.toml", f".{tool}.toml", f".{tool}", f"{tool}.ini"), Node()

    def _first(self, *names: str) -> str:
        return next((self._folder + n for n in names if self._folder + n in self._files), "")

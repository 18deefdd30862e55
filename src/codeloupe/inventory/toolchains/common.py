"""What the toolchains share."""

import re
import shlex
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from codeloupe.inventory.formats.files import folder_of
from codeloupe.inventory.formats.tree import Node
from codeloupe.inventory.model import Command, Context, Dependency
from codeloupe.inventory.toolchains.purposes import Purpose, purpose_of_task
from codeloupe.reading.test_paths import is_test_path
from codeloupe.text.masking import masked

_LONGEST_SHOWN = 600
# Such lock files are generated, and large. Parsing all their hashes would be most of the work.
_LOCKED_PACKAGE = re.compile(r'(?m)^\[\[package\]\]\nname = "(.+)"\nversion = "(.+)"')
_PLAIN_VERSION = re.compile(r"[\w.^~<>=!*|, +\[\]()-]*")


@dataclass(frozen=True)
class Task:
    """A command that is typed in the folder of the file that gives it."""

    command: str
    purpose: Purpose
    path: str
    line: int = 1
    runs: str = ""
    is_implied: bool = True
    """It is the tool's usual command, which the file does not spell out."""
    check: str = ""
    """The form in which it checks a change unattended, if it is one of the usual checks."""
    folder: str | None = None
    """Where it is typed, if that is not beside the file."""

    @property
    def typed_in(self) -> str:
        return folder_of(self.path) if self.folder is None else self.folder

    def as_command(self, context: Context = Context.APPLICATION) -> Command:
        move = f"cd {shlex.quote(self.typed_in.rstrip('/'))} && " if self.typed_in else ""
        return Command(
            source="",
            path=self.path,
            start_line=self.line,
            end_line=self.line,
            name=move + shown(self.command),
            context=Context.TEST if is_test_path(f"{self.typed_in}a") else context,
            purpose=self.purpose.value,
            runs=shown(self.runs),
            is_implied=self.is_implied,
        )


def script(runner: str, path: str, entry: Node, runs: str, is_check: bool = False) -> Task:
    """A task that a file names, such as a script of package.json or a target of a Makefile."""
    command = f"{runner} {shlex.quote(entry.key)}"
    purpose = purpose_of_task(entry.key, runs)
    return Task(command, purpose, path, entry.line, runs, False, command if is_check else "")


def usual_check(command: str, purpose: Purpose, path: str, line: int = 1) -> Task:
    return Task(command, purpose, path, line, check=command)


def shown(shell: str) -> str:
    """Without secrets, and not too long."""
    text = masked(shell[: 4 * _LONGEST_SHOWN]) if shell else ""
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"


def dependency(
    tool: str,
    path: str,
    line: int,
    name: str,
    wanted: str = "",
    version: object = "",
    is_for_development: bool = False,
) -> Dependency:
    def without_login(text: str) -> str:
        return text if _PLAIN_VERSION.fullmatch(text) else shown(text)

    return Dependency(
        source="",
        path=path,
        start_line=line,
        end_line=line,
        name=name,
        framework=tool,
        wanted=without_login(wanted),
        version=without_login(version) if isinstance(version, str) else "",
        is_for_development=is_for_development,
    )


@lru_cache(maxsize=4)
def locked_packages(lock: str) -> dict[str, list[str]]:
    """The versions of each package in the text of a lock file of uv, Poetry, PDM or Cargo."""
    versions = defaultdict(list)
    for name, version in _LOCKED_PACKAGE.findall(lock):
        versions[name].append(version)
    return dict(versions)


def line_with(text: str, part: str) -> int:
    return text.count("\n", 0, max(text.find(part), 0)) + 1

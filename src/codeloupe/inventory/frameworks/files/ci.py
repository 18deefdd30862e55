"""CI pipelines: their variables, their schedules, and the steps that build, test or migrate."""

import re
from collections.abc import Iterator
from dataclasses import replace
from posixpath import basename, normpath

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.formats.lines import logical_lines
from codeloupe.inventory.formats.tree import Node
from codeloupe.inventory.frameworks.files.common import job, sets_variables
from codeloupe.inventory.model import Command, Context, Kind
from codeloupe.inventory.toolchains.common import Task
from codeloupe.inventory.toolchains.purposes import purpose_of_line

_PIPELINE = re.compile(
    r"((?:[^/]+/)?)(?:\.github/workflows/[^/]+|\.circleci/config|\.gitlab/ci/.+|\.buildkite/.+"
    r"|\.(?:gitlab-ci|travis|drone|woodpecker)|(?:azure|bitbucket)-pipelines[\w.-]*)\.ya?ml"
)
_STEPS = ("run", "script", "before_script", "install", "command", "commands", "bash")
_SHELL_SYNTAX = re.compile(r"(?:if|elif|for|while|then|do|\[\[?|export|\w+=\S*$|\w+=[\"'$])(?!\w)")


def read(project: Project) -> Iterator[Finding]:
    files, commands = Files(project.texts), dict[str, Command]()
    for found in filter(None, map(_PIPELINE.fullmatch, sorted(files))):
        path, root = found[0], files.tree(found[0])
        for listed in root.descendants("env", "environment", "variables"):
            if listed.key != "environment" or not listed["name"]:  # else where it deploys to
                yield from sets_variables(path, listed, Context.DEPLOYMENT)
        for cron in root.descendants("cron"):
            scheduled = job(path, cron.line, root["name"].text or basename(path), "", cron.text)
            yield replace(scheduled, context=Context.DEPLOYMENT)
        for task in _steps(path, root, found[1]):
            command = task.as_command(Context.DEPLOYMENT)
            commands.setdefault(command.name, command)
    yield from commands.values()
    yield from files.gaps(Kind.VARIABLE, Kind.COMMAND, Kind.JOB)


def _steps(path: str, root: Node, top: str) -> Iterator[Task]:
    waiting, seen = [(root, "")], set[Node]()
    while waiting:
        node, within = waiting.pop()
        stated = node["working-directory"] or node["defaults"]["run"]["working-directory"]
        within = stated.text or within
        folder = f"{normpath(top + within)}/".removeprefix("./")
        if node.key in _STEPS:
            for line, command in _lines(node):
                is_plain = "${{" not in command + within and not _SHELL_SYNTAX.match(command)
                if is_plain and (purpose := purpose_of_line(command)):
                    yield Task(command, purpose, path, line, is_implied=False, folder=folder)
        waiting += [(child, within) for child in reversed(node.children) if child not in seen]
        seen.update(node.children)


def _lines(step: Node) -> Iterator[tuple[int, str]]:
    for part in (step, *(item for item in step if not item.key)):
        for number, line in logical_lines(part.text):
            yield part.text_line + number - 1 if part.text_line else part.line, line.strip()


FRAMEWORK = Framework("CI", [Kind.VARIABLE, Kind.COMMAND, Kind.JOB], read)

"""Dockerfiles and compose files: the variables that they set and read, and what they run."""

import json
import shlex
from collections.abc import Iterator
from posixpath import basename

from codeloupe.inventory.assembly.settings import is_secret
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, SettingUse
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.formats.lines import docker_instructions, shell_words
from codeloupe.inventory.formats.placeholders import shell_placeholders
from codeloupe.inventory.formats.tree import Node
from codeloupe.inventory.frameworks.files.common import sets_variable, sets_variables
from codeloupe.inventory.model import Context, Kind, Use
from codeloupe.inventory.toolchains.common import Task
from codeloupe.inventory.toolchains.purposes import Purpose, purpose_of_line

_DOCKERFILES = r"(?i)(?:docker|container)file(?:[.-](?!dockerignore$)[\w.-]+)?|.+\.dockerfile"
_USUAL_COMPOSE = r"(?:docker-)?compose\.ya?ml"
_DEPLOYMENT = Context.DEPLOYMENT


def read(project: Project) -> Iterator[Finding]:
    files = Files(project.texts)
    for path in files.named(_DOCKERFILES):
        yield from _dockerfile(path, files.text(path))
    usual = files.named(_USUAL_COMPOSE)
    for path in files.named(r".*\.ya?ml"):
        if "compose" in basename(path) or "\nservices:" in f"\n{files.text(path)}":
            services = files.tree(path)["services"]
            if any(each.all("image", "build", "environment", "extends") for each in services):
                yield from _compose(path, files.tree(path), path in usual)
    yield from files.gaps(Kind.VARIABLE, Kind.COMMAND)


def _dockerfile(path: str, text: str) -> Iterator[Finding]:
    start: dict[str, Node] = {}
    for step in docker_instructions(text):
        if step.key == "FROM":
            start = {}
        elif step.key in ("ENTRYPOINT", "CMD"):
            start[step.key] = step
        elif step.key in ("ENV", "ARG") and (words := shell_words(step.text)):
            is_old_form = step.key == "ENV" and "=" not in words[0]
            for word in [f"{words[0]}={' '.join(words[1:])}"] if is_old_form else words:
                name, _, value = word.partition("=")
                yield from sets_variable(path, step.line, name, value, _DEPLOYMENT)
    steps = [start[key] for key in ("ENTRYPOINT", "CMD") if key in start]
    if command := " ".join(_as_shell(step.text) for step in steps).strip():
        task = Task(command, Purpose.RUN, path, steps[-1].line, is_implied=False, folder="")
        yield task.as_command(_DEPLOYMENT)


def _as_shell(written: str) -> str:
    try:
        words = json.loads(written)
    except (ValueError, RecursionError):
        return written
    return shlex.join(map(str, words)) if isinstance(words, list) else written


def _compose(path: str, root: Node, is_usual: bool) -> Iterator[Finding]:
    for node in root.descendants():
        key = node.key or node.text.partition("=")[0]
        for name, default in shell_placeholders(node.text):
            yield SettingUse(
                at=Use(path=path, line=node.line),
                name=name,
                default=default,
                context=_DEPLOYMENT,
                is_secret=default is not None and is_secret(key, ""),
            )
    services = root["services"]
    for service in services:
        for listed in (service["environment"], service["build"]["args"]):
            yield from sets_variables(path, listed, _DEPLOYMENT)
    if ".override." in path:  # it adds to the usual file, and is no command of its own
        return
    compose = "docker compose" if is_usual else f"docker compose -f {shlex.quote(basename(path))}"
    names = ", ".join(service.key for service in services)
    yield Task(
        f"{compose} up", Purpose.RUN, path, services.line, f"the services {names}"
    ).as_command(Context.APPLICATION if is_usual else _DEPLOYMENT)
    for service in (service for service in services if service["command"] and service["build"]):
        runs = service["command"].text or shlex.join(service["command"].texts)
        command, line = f"{compose} up {shlex.quote(service.key)}", service["command"].line
        purpose = purpose_of_line(runs) or Purpose.RUN
        yield Task(command, purpose, path, line, runs.strip()).as_command(_DEPLOYMENT)


FRAMEWORK = Framework("Docker", [Kind.VARIABLE, Kind.COMMAND], read)

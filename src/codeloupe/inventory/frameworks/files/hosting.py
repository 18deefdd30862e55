"""Procfiles, crontabs and the files of hosting services: processes, schedules and variables."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.formats.lines import logical_lines
from codeloupe.inventory.frameworks.files.common import job, sets_variables
from codeloupe.inventory.model import Context, Kind
from codeloupe.inventory.toolchains.common import Task
from codeloupe.inventory.toolchains.purposes import Purpose, purpose_of_line

_PROCESS = re.compile(r"([\w-]+):\s*(.+)")
_CRON = re.compile(r"\s*(@\w+|[\d*][\d*,/-]*(?:\s+[\w*,/-]+){4})\s+(.+)")
_VARIABLE_LISTS = {
    r"app\.json|fly\.toml|vercel\.json": "env",
    r"render\.ya?ml": "envVars",
    r"app\.yaml": "env_variables",
    r"serverless\.ya?ml": "environment",
}


def read(project: Project) -> Iterator[Finding]:
    files = Files(project.texts)
    for path in files.named(r"Procfile(?:\.\w+)?"):
        yield from _processes(path, files.text(path))
    yield from _schedules(files)
    for name, key in _VARIABLE_LISTS.items():
        for path in (path for path in files.named(name) if key in files.text(path)):
            for listed in files.tree(path).descendants(key):
                yield from sets_variables(path, listed, Context.DEPLOYMENT)
    yield from files.gaps(Kind.VARIABLE)


def _schedules(files: Files) -> Iterator[Finding]:
    for path in files.named(r"crontab|.+\.cron"):
        for number, line in logical_lines(files.text(path)):
            if cron := _CRON.fullmatch(line):
                yield job(path, number, cron[2], cron[2], " ".join(cron[1].split()))
    for path in files.named(r"vercel\.json"):
        for entry in files.tree(path)["crons"]:
            yield job(path, entry.line, f"GET {entry['path'].text}", "", entry["schedule"].text)
    for path in files.named(r"(?:recurring|schedule|sidekiq\w*)\.yml"):  # of Rails' job queues
        for entry in files.tree(path).descendants():
            if entry.key and (schedule := (entry["schedule"] or entry["cron"]).text):
                runs = (entry["class"] or entry["command"]).text
                yield job(path, entry.line, entry.key, runs, schedule)


def _processes(path: str, text: str) -> Iterator[Finding]:
    for number, line in logical_lines(text):
        if not (process := _PROCESS.fullmatch(line)):
            continue
        name, runs = process.groups()
        if name in ("web", "release") or not path.endswith("Procfile"):
            purpose = purpose_of_line(runs) if name == "release" else Purpose.RUN
            yield Task(runs, purpose, path, number, is_implied=False).as_command()
        else:
            yield job(path, number, name, runs)


FRAMEWORK = Framework("hosting", [Kind.VARIABLE, Kind.COMMAND, Kind.JOB], read)

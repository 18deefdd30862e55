"""Kubernetes manifests and Helm templates: the variables of containers, and cron jobs."""

import re
import shlex
from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework
from codeloupe.inventory.formats.files import Files
from codeloupe.inventory.formats.tree import Node
from codeloupe.inventory.frameworks.files.common import job, sets_variable, sets_variables
from codeloupe.inventory.model import Context, Kind

_RESOURCE = re.compile(
    r"(?m)^kind: *[\"']?(?:Deployment\w*|\w+Set|Pod|Job|CronJob|ConfigMap|Secret|Rollout)\b"
)
_VARIABLE = re.compile(r"[A-Z][A-Z\d_]+|\w+__\w+")  # any other key of a map may be a file's name


def read(project: Project) -> Iterator[Finding]:
    files = Files(project.texts)
    for path in files.named(r".*\.ya?ml"):
        for resource in files.documents(path) if _RESOURCE.search(files.text(path)) else ():
            yield from _resource(path, resource)
    yield from files.gaps(Kind.VARIABLE)


def _resource(path: str, resource: Node) -> Iterator[Finding]:
    kind = resource["kind"].text
    lists = resource["spec"].descendants("containers", "initContainers")
    containers = [container for listed in lists for container in listed]
    for container in containers:
        yield from sets_variables(path, container["env"], Context.DEPLOYMENT)
    for entry in (entry for data in resource.all("data", "stringData") for entry in data):
        if _VARIABLE.fullmatch(entry.key):
            is_secret = kind == "Secret"
            yield from sets_variable(
                path, entry.line, entry.key, entry.text, Context.DEPLOYMENT, is_secret
            )
    if kind == "CronJob":
        schedule = resource["spec"]["schedule"]
        lines = (shlex.join([*c["command"].texts, *c["args"].texts]) for c in containers)
        name, runs = resource["metadata"]["name"].text, "\n".join(filter(None, lines))
        yield job(path, schedule.line or resource.line, name, runs, schedule.text)


FRAMEWORK = Framework("Kubernetes", [Kind.VARIABLE, Kind.JOB], read)

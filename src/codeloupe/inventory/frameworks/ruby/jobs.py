"""The jobs of Active Job and Sidekiq, and Rake's tasks."""

from collections.abc import Iterator

from codeloupe.inventory.assembly.places import place
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework
from codeloupe.inventory.frameworks.common import job
from codeloupe.inventory.frameworks.ruby import classes
from codeloupe.inventory.model import Command, Kind


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("ruby", "def perform"):
        found = classes.defined_in(file)
        lineage = classes.lineage(found)
        is_active_job = any(
            classes.base_name(each).endswith(("Job", "Job::Base")) for each in lineage
        )
        is_job = is_active_job or any("include Sidekiq::" in each.text for each in lineage)
        if is_job and (method := classes.method_named(found, "perform")):
            yield job(found, classes.full_name(found), method)
    for file in project.files("ruby", "task "):
        for call in file.calls("task") if file.path.endswith((".rake", "Rakefile")) else ():
            around = (o for o in call.ancestors() if o.is_call and o.name == "namespace")
            names = [each.argument(0).template() for each in around][::-1]
            own = call.argument(0).string() or next(iter(call.keywords), "").lstrip(":")
            if own and not call.receiver:
                name = "rake " + ":".join([*names, own])
                yield Command(**place(call), name=name, framework="Rake", handler=call.symbol)


FRAMEWORK = Framework("Rails", [Kind.JOB, Kind.COMMAND], read)

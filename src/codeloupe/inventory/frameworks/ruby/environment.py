"""The variables that Ruby code reads from `ENV`."""

from collections.abc import Iterator

from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, SettingUse
from codeloupe.inventory.frameworks.common import variable_reads
from codeloupe.inventory.frameworks.ruby.classes import statements
from codeloupe.inventory.model import Kind

_READS = ("fetch", "key?", "has_key?", "include?")


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("ruby", "ENV[", "ENV."):
        for mention in file.mentions("ENV"):
            use, outer = mention.parent, mention.parent.parent
            if use.type == "element_reference":
                is_first = outer.child("left") == use
                if is_first and outer.type in ("assignment", "operator_assignment"):
                    if name := use.child(1).string():
                        yield SettingUse(at=use, name=name, sets=True)
                    continue
                has_default = is_first and outer.child("operator").text == "||"
                default = outer.child("right") if has_default else use.absent
                yield from variable_reads(use, use.child(1), default)
            elif use.is_call and use.name in _READS:
                default = next(iter(statements(use)), use.argument(1))
                yield from variable_reads(use, use.argument(0), default)


FRAMEWORK = Framework("Ruby", [Kind.VARIABLE], read)

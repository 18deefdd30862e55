"""The variables that Ruby code reads from `ENV`."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Finding, Framework, SettingUse
from codeloupe.inventory.frameworks.common import variable_reads
from codeloupe.inventory.frameworks.ruby.classes import statements
from codeloupe.inventory.model import Kind

_READS = ("fetch", "key?", "has_key?", "include?")


def read(project: Project) -> Iterator[Finding]:
    for file in project.files("ruby", "ENV[", "ENV."):
        for mention in file.mentions("ENV"):
            use = mention.parent
            if use.type == "element_reference":
                if not _is_assigned(use):
                    yield from variable_reads(use, use.child(1), _fallback(use))
                elif name := use.child(1).string():
                    yield SettingUse(at=use, name=name, sets=True)
            elif use.is_call and use.name in _READS:
                default = next(iter(statements(use)), use.argument(1))
                yield from variable_reads(use, use.argument(0), default)


def _is_assigned(use: Code) -> bool:
    outer = use.node.parent if use.node else None  # `Code` looks through `||=`
    if outer is None or not outer.type.endswith("assignment"):
        return False
    return outer.child_by_field_name("left") == use.node


def _fallback(use: Code) -> Code:
    value = use.chained if use.chained.name == "presence" else use
    is_first = value.parent.child("left") == value and value.parent.child("operator").text == "||"
    return value.parent.child("right") if is_first else use.absent


FRAMEWORK = Framework("Ruby", [Kind.VARIABLE], read)

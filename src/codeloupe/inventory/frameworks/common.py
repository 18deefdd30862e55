"""What the frameworks of several languages have in common."""

import re
from collections.abc import Iterator, Mapping, Sequence

from codeloupe.inventory.assembly.places import place
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File
from codeloupe.inventory.findings import SettingUse, gap
from codeloupe.inventory.model import Command, Gap, Kind

_MAX_WRAPPERS = 3
# The call graph keeps no imports of Rust's crates or of PHP's namespaces.
_IMPORT = r"""[ \t]*(?:use |require ["']|class \S+ < |(?:import )?(?:\w+ )?")"""


def written(code: Code) -> str | None:
    """A text, a number or a truth value, as a default is shown."""
    if (text := code.string()) is not None:
        return text
    value = code.resolve().text
    return value if value in ("true", "false") or value.replace(".", "", 1).isdecimal() else None


def variable_reads(
    at: Code, name: Code, default: Code, depth: int = _MAX_WRAPPERS
) -> Iterator[SettingUse | Gap]:
    """A look-up in the environment. One in a helper that takes the name counts at its calls."""
    if all(texts := [each.string() for each in name.alternatives()]):
        for text in filter(None, texts):
            yield SettingUse(at=at, name=text, default=written(default))
        return
    parameter = name.resolve()
    function = parameter.enclosing_function
    calls = at.file.project.calls_of(function) if parameter.is_parameter and depth else []
    for call in calls:
        given = parameter.passed_by(call)
        fallback = call.argument(1) if given == call.argument(0) else call.absent
        yield from variable_reads(call, given, fallback, depth - 1)
    if not calls:
        yield gap(Kind.VARIABLE, "The name of this variable is computed when the program runs.", at)


def job(at: Code, name: str, handler: Code, schedule: str = "") -> Command:
    return Command(**place(at), kind=Kind.JOB, name=name, schedule=schedule, handler=handler.symbol)


def unread(files: Sequence[File], libraries: Mapping[Kind, Sequence[str]]) -> Iterator[Gap]:
    """A gap for each library that the files import, of some that no framework reads."""
    for kind, names in libraries.items():
        for name in names:
            imports = re.compile(rf"(?m)^{_IMPORT}{re.escape(name)}\b")
            for file in (file for file in files if name in file.text and not file.is_test):
                if found := imports.search(file.text):
                    line = file.text.count("\n", 0, found.start()) + 1
                    reason = f"What `{name}` defines is not read."
                    yield Gap(kind=kind, reason=reason, path=file.path, line=line)
                    break

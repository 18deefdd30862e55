"""Environment variables: direct look-ups, the source's own helpers, and reader libraries."""

from collections.abc import Iterator
from dataclasses import replace

from codeloupe.inventory.assembly.settings import is_secret
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import Finding, Framework, SettingUse, gap
from codeloupe.inventory.model import Context, Kind

_READERS = (
    "environ.Env",
    "environ.FileAwareEnv",
    "environs.Env",
    "environs.env",
    "decouple.",
    "starlette.config.Config",
)
_IMPLIED = {
    "db": "DATABASE_URL",
    "db_url": "DATABASE_URL",
    "cache": "CACHE_URL",
    "cache_url": "CACHE_URL",
    "email": "EMAIL_URL",
    "email_url": "EMAIL_URL",
}
_NOT_LOOK_UPS = ("read_env", "prefixed", "seal", "dump")
_LITERALS = ("true", "false", "float", "unary_operator", "list", "tuple")
_MAX_HELPERS = 3


def read(project: Project) -> list[Finding]:
    return project.remembered(_read, project, [])


def _read(project: Project) -> list[Finding]:
    direct = (f for file in project.files("python", "environ", "getenv") for f in _direct(file))
    return [*direct, *_through_libraries(project)]


def default_text(value: Code) -> str | None:
    """A default as the source writes it, if it is a literal or a sum or product of numbers."""
    parts = value.resolve().descendants("identifier")
    if any(is_secret(part.name, "") for part in (value, *parts)):
        return None  # it is made from a secret's value
    if (text := value.string()) is not None:
        return text
    value = value.resolve()
    is_plain = value.type in (*_LITERALS, "binary_operator")
    is_plain &= next(value.descendants("identifier"), None) is None
    return " ".join(value.text.split())[:200] if is_plain else None


def _direct(file: File) -> Iterator[Finding]:
    for call in file.calls("getenv", "putenv"):
        if call.origin.startswith("os."):
            yield from _look_up(
                call,
                call.argument(0, "key"),
                call.argument(1, "default"),
                sets=call.name == "putenv",
            )
    for environ in file.mentions("environ"):
        if environ.origin != "os.environ":
            continue
        outer, call = environ.parent, environ.chained
        if outer.type == "subscript":
            sets = outer.parent.target == outer
            yield from _look_up(outer, outer.type_arguments[0], outer.absent, sets=sets)
        elif call.name in ("get", "pop", "setdefault"):
            sets = call.name == "setdefault" and call.parent.type == "expression_statement"
            yield from _look_up(
                call, call.argument(0, "key"), call.argument(1, "default"), sets=sets
            )
        elif outer.type == "comparison_operator" and outer.child(1) == environ:
            yield from _look_up(outer, outer.child(0), outer.absent)


def _look_up(
    at: Code, name: Code, default: Code, *, sets: bool = False, depth: int = 0
) -> Iterator[Finding]:
    if not default and at.parent.child("operator").text == "or" and at.parent.child("left") == at:
        default = at.parent.child("right")
    known = [text for each in name.alternatives() if (text := each.string())]
    for text in known:
        yield SettingUse(
            at=at, name=text, default=None if sets else default_text(default), sets=sets
        )
    if known:
        return
    unknown = [piece.resolve() for piece in name.pieces() if not isinstance(piece, str)]
    passed = unknown[0].passed() if len(unknown) == 1 and unknown[0].is_parameter else []
    if not (passed or sets) or depth > _MAX_HELPERS:
        yield gap(Kind.VARIABLE, "The name of this variable is computed.", at)
        return
    for argument in passed:
        yield from _through_helper(argument, name, default, sets, depth)


def _through_helper(
    argument: Code, name: Code, default: Code, sets: bool, depth: int
) -> Iterator[Finding]:
    """A call of a function that looks its parameter up, perhaps with a prefix."""
    call = next(outer for outer in argument.ancestors() if outer.is_call)
    own = default.resolve().value if default.resolve().is_parameter else default
    given = call.argument(1, "default", "default_value", "fallback") or own
    for found in _look_up(call, argument, given, sets=sets, depth=depth + 1):
        if isinstance(found, SettingUse):
            full = "".join(p if isinstance(p, str) else found.name for p in name.pieces())
            yield replace(found, name=full.upper() if "upper" in name.text else full)
        else:
            yield found


def _through_libraries(project: Project) -> Iterator[Finding]:
    """django-environ, environs, python-decouple and Starlette's `Config`."""
    libraries = project.importing("environ", "environs", "decouple", "starlette.config")
    names = {"config", "env"} if libraries else set()
    for file in libraries:
        names |= {
            c.assignment.name for c in file.calls("Env", "FileAwareEnv", "Config") if c.assignment
        }
    for file in project.files("python") if names else ():
        for reader in file.mentions(*sorted(names & file.names)):
            call = reader.parent if reader.parent.callee == reader else reader.chained
            made = reader.resolve()
            if call.is_call and call.name not in _NOT_LOOK_UPS and made.origin.startswith(_READERS):
                yield from _library_look_up(call, made)
    for file in project.importing("dj_database_url"):
        for call in file.calls("config"):
            if call.origin == "dj_database_url.config":
                name = call.argument(0, "env").string() or "DATABASE_URL"
                yield SettingUse(
                    at=call,
                    name=name,
                    context=None if call.argument(0, "env") else Context.IMPLICIT,
                )


def _library_look_up(call: Code, reader: Code) -> Iterator[Finding]:
    name = call.argument(0, "var", "key")
    if not name and call.name in _IMPLIED:
        yield SettingUse(
            at=call, name=_IMPLIED[call.name], default=default_text(call.keyword("default"))
        )
    elif name:
        declared = reader.keyword(name.template()).child(1)
        is_second = call.receiver or not reader.origin.startswith(("environ.", "starlette"))
        yield from _look_up(call, name, call.argument(1 if is_second else 2, "default") or declared)


FRAMEWORK = Framework("Python", [Kind.VARIABLE], read)

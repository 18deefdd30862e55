"""What runs before an ASP.NET Core handler: middleware, authorization and filters."""

from collections.abc import Sequence

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import type_of
from codeloupe.inventory.findings import guard
from codeloupe.inventory.frameworks.dotnet.common import (
    application_files,
    attribute,
    attribute_name,
    authorization,
    project_folder,
)
from codeloupe.inventory.model import Guard

_FILTER_BASES = (
    *("ActionFilterAttribute", "TypeFilterAttribute", "ServiceFilterAttribute"),
    *("IAuthorizationFilter", "IAsyncAuthorizationFilter", "IActionFilter", "IAsyncActionFilter"),
    *("IResourceFilter", "IAsyncResourceFilter"),
)
_FILTERS = ("ValidateAntiForgeryToken", "AutoValidateAntiforgeryToken", "EnableRateLimiting")


def middleware(file: File) -> list[Guard]:
    """The classes that a file's project adds with `UseMiddleware`."""
    found = file.project.shared(_middleware)
    return [each for folder, each in found if folder == project_folder(file)]


def _middleware(project: Project) -> list[tuple[str, Guard]]:
    return [
        (project_folder(file), added(call))
        for file in application_files(project, "UseMiddleware")
        for call in file.calls("UseMiddleware")
    ]


def added(call: Code) -> Guard:
    """The class in `Add<A>()`, `Add(typeof(A))` or `Add(new A())`."""
    given = next(iter(call.type_arguments), call.argument(0))
    return guard(type_of(given) or given, call)


def action_guards(file: File, definitions: Sequence[Code]) -> list[Guard]:
    """For an MVC action or a page, given its classes and then its method."""
    is_open = any(attribute(each, "AllowAnonymous") for each in definitions)
    everywhere = [
        each
        for folder, each in file.project.shared(_global_filters)
        if folder == project_folder(file) and not (is_open and "Authoriz" in each.name)
    ]
    return [*middleware(file), *everywhere, *attribute_guards(definitions)]


def _global_filters(project: Project) -> list[tuple[str, Guard]]:
    found = []
    for file in application_files(project, "Filters.Add", "FallbackPolicy", "RequireAuthorization"):
        guards = [added(call) for call in file.calls("Add") if call.receiver.name == "Filters"]
        guards += (guard(each) for each in file.mentions("FallbackPolicy", "SetFallbackPolicy"))
        guards += (
            authorization(call)
            for call in file.calls("RequireAuthorization")
            if "Controller" in call.receiver.name
        )
        found += [(project_folder(file), each) for each in guards]
    return found


def attribute_guards(definitions: Sequence[Code]) -> list[Guard]:
    is_open = any(attribute(each, "AllowAnonymous") for each in definitions)
    found = []
    for written in (each for definition in definitions for each in definition.decorators):
        name = attribute_name(written)
        own = _attribute_class(written)
        if name == "Authorize" or own.extends("AuthorizeAttribute"):
            found += [] if is_open else [authorization(written)]
        elif name in ("ServiceFilter", "TypeFilter"):
            found.append(added(written))
        elif name in _FILTERS or own.extends(*_FILTER_BASES):
            found.append(guard(own or written, written))
    return found


def _attribute_class(written: Code) -> Code:
    classes = written.file.project.shared(_attribute_classes)
    return classes.get(attribute_name(written), written.absent)


def _attribute_classes(project: Project) -> dict[str, Code]:
    files = application_files(project, "Attribute,", "Attribute :", *_FILTER_BASES)
    return {attribute_name(owner): owner for file in files for owner in file.classes}

"""What the frameworks that register routes with decorators have in common."""

import re
from collections.abc import Iterator, Sequence

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.findings import VERBS, guard
from codeloupe.inventory.model import Guard

FASTAPI_ROUTERS = frozenset({"FastAPI", "APIRouter", "InferringRouter", "Starlette"})
FLASK_ROUTERS = frozenset({"Flask", "Blueprint", "Quart", "APIFlask", "APIBlueprint"})
FLASK_APIS = frozenset({"Api", "Namespace"})
ROUTE_DECORATORS = (*VERBS, "route", "api_route", "websocket", "websocket_route")

_DECORATOR = re.compile(rf"@(?:[\w.]+\.)?(?:{'|'.join(ROUTE_DECORATORS)})\(")
# These describe a handler, and run nothing before it.
_NOT_GUARDS = frozenset(
    {*ROUTE_DECORATORS, "staticmethod", "classmethod", "override", "doc", "response", "param"}
    | {"extend_schema", "extend_schema_view", "swagger_auto_schema", "marshal_with", "errorhandler"}
)


def route_decorators(project: Project) -> list[Code]:
    """Each call such as `@router.get(...)`, whatever the router is."""
    return project.remembered(_route_decorators, project, [])


def _route_decorators(project: Project) -> list[Code]:
    files = (file for file in project.files("python") if _DECORATOR.search(file.text))
    return [call for file in files for call in file.decorators(*ROUTE_DECORATORS) if call.is_call]


def calls_in(project: Project, *names: str) -> Iterator[Code]:
    """The calls of some names in all Python files."""
    return (call for file in calling(project, *names) for call in file.calls(*names))


def calling(project: Project, *names: str) -> list[File]:
    return [file for file in project.files("python") if not file.called.isdisjoint(names)]


def class_names(code: Code) -> set[str]:
    """The names of the class of a value and of its bases, as far as the source shows them."""
    value = code.resolve()
    names = {value.origin.rpartition(".")[2] or value.name, value.declared_type.name}
    names |= {base.name for each in value.class_of().lineage() for base in each.bases}
    if value.is_parameter:
        names |= {given.resolve().name for given in value.passed()}
    return names


def objects(code: Code) -> list[Code]:
    """What a value comes to; for a parameter, whatever is passed for it, also by way of a loop."""
    given = code.resolve().passed()
    return [value for each in given or [code] for value in each.alternatives()]


def option(made: Code, name: str) -> Code:
    """A keyword of a constructor call, or what the class's own `__init__` passes on for it."""
    if given := made.keyword(name):
        return given
    for call in made.class_of().member("__init__").calls("__init__"):
        passed = call.keyword(name)
        return passed.resolve().value if passed.resolve().is_parameter else passed
    return made.absent


def decorator_guards(decorators: Sequence[Code]) -> list[Guard]:
    return [guard(each) for each in decorators if each.name not in _NOT_GUARDS]


def guards_below(route: Code) -> list[Guard]:
    """A decorator above the route's own wraps the function only after it was registered."""
    decorators = route.decorated.decorators
    return decorator_guards(decorators[decorators.index(route) + 1 :])


def verb_methods(view: Code) -> dict[str, Code]:
    """The methods of a class that are named for HTTP methods, inherited ones too."""
    found = {verb: view.member(verb) for verb in VERBS}
    return {verb: method for verb, method in found.items() if method.is_function}


def unwrapped(view: Code) -> tuple[Code, list[Guard]]:
    """The view inside calls such as `login_required(view)`, and those calls as guards."""
    guards: list[Guard] = []
    while len(guards) < 8:
        if not view.is_call and view.definition().value.is_call:
            view = view.definition().value
        if not (view.is_call and view.argument(0)) or view.name == "as_view":
            break
        if view.definition().is_class:
            break
        guards += [] if view.name == "partial" else [guard(view)]
        view = view.argument(0)
    return view, guards

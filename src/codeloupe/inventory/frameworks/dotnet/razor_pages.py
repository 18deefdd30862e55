"""Razor Pages, whose paths follow their files."""

import re
from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import VERBS, Framework, Route
from codeloupe.inventory.frameworks.dotnet.common import application_files, authorization
from codeloupe.inventory.frameworks.dotnet.filters import action_guards
from codeloupe.inventory.model import Guard, Kind, Use
from codeloupe.inventory.paths import joined

_PAGE = re.compile(r"(?:.*/)?Areas/(\w+)/Pages(/.+)\.cshtml|(?:.*?/)??Pages(/.+)\.cshtml")
_DIRECTIVE = re.compile(r'(?m)^\ufeff?[ \t]*@page\b(?:[ \t]+"([^"\n]*)")?')
_HANDLER = re.compile(rf"On({'|'.join(verb.title() for verb in VERBS)})(\w*?)(?:Async)?")
_HANDLER_PARAMETER = re.compile(r"\{handler\??\}")


def read(project: Project) -> Iterator[Route]:
    models = {file.path: file for file in application_files(project) if ".cshtml." in file.path}
    views = dict.fromkeys([*project.texts, *(path.removesuffix(".cs") for path in models)])
    for path in views:
        if not (path.endswith(".cshtml") and (place := _PAGE.fullmatch(path))):
            continue
        directive = _DIRECTIVE.search(project.texts.get(path, "@page"))
        if not directive:
            continue
        name, template = place[2] or place[3], directive[1] or ""
        route = joined(joined(place[1] or "", name.removesuffix("/Index")), template)
        route = template.lstrip("~") if template.startswith(("/", "~/")) else route
        model = models.get(f"{path}.cs")
        handlers = [m for owner in (model.classes if model else ()) for m in _handlers(owner)]
        guards = _conventions(project, name)
        for method, verb, suffix in handlers:
            own = action_guards(method.file, method.enclosing_class.lineage()[::-1])
            full = _HANDLER_PARAMETER.sub(suffix, route).rstrip("/")
            yield Route(
                at=method, methods=[verb], path=full, handler=method, guards=[*own, *guards]
            )
        if not any(verb == "Get" for _, verb, _ in handlers):
            full = _HANDLER_PARAMETER.sub("", route).rstrip("/")
            at = Use(path=path if path in project.texts else f"{path}.cs", line=1)
            own = [g for c in (model.classes if model else ()) for g in action_guards(c.file, [c])]
            yield Route(at=at, methods=["GET"], path=full, guards=[*own, *guards])


def _handlers(owner: Code) -> Iterator[tuple[Code, str, str]]:
    for method in owner.methods:
        if named := _HANDLER.fullmatch(method.name):
            yield method, named[1], named[2]


def _conventions(project: Project, page: str) -> list[Guard]:
    calls = project.shared(_convention_calls)
    fitting = [
        c for c in calls if f"{page}/".startswith(c.argument(0).template().rstrip("/") + "/")
    ]
    is_open = any(call.name.startswith("AllowAnonymous") for call in fitting)
    return [] if is_open else [authorization(call) for call in fitting]


def _convention_calls(project: Project) -> list[Code]:
    names = ("AuthorizePage", "AuthorizeFolder", "AllowAnonymousToPage", "AllowAnonymousToFolder")
    return [call for file in application_files(project, *names) for call in file.calls(*names)]


FRAMEWORK = Framework("Razor Pages", [Kind.ENDPOINT], read)

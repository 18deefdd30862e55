"""ASP.NET's controllers: attribute routes, and conventional routes for the other actions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.code.types import has_modifier, method_versions, type_of
from codeloupe.inventory.findings import VERBS, Finding, Framework, Route, gap
from codeloupe.inventory.frameworks.dotnet.common import (
    application_files,
    attribute,
    attribute_name,
    attributes,
    project_folder,
)
from codeloupe.inventory.frameworks.dotnet.filters import action_guards
from codeloupe.inventory.model import ANY_METHOD, Gap, Kind
from codeloupe.inventory.paths import joined

_VERBS = {f"Http{verb.title()}": verb for verb in VERBS}
_DEFAULT_ROUTES = ("MapDefaultControllerRoute", "UseMvcWithDefaultRoute")
_NAMED_ROUTES = ("MapControllerRoute", "MapAreaControllerRoute", "MapRoute", "MapHttpRoute")
_DEFAULT_PATTERN = "{controller=Home}/{action=Index}/{id?}"
_PARAMETER = re.compile(r"\{(?P<name>\w+)(?::[^{}=?]*)?(?:=(?P<default>\w*))?(?P<optional>\?)?\}")
_TOKEN = re.compile(r"(?i)\[(controller|action|area)\]")
_TOKENS = ("controller", "action", "area")


@dataclass(frozen=True)
class _Convention:
    folder: str
    pattern: str
    defaults: dict[str, str]


def read(project: Project) -> Iterator[Finding]:
    conventions = list(_conventions(project))
    slugged = set()
    for file in application_files(project, "RouteTokenTransformerConvention"):
        for call in file.calls("RouteTokenTransformerConvention"):
            # Microsoft's documented transformer puts a hyphen between words.
            if '"$1-$2"' in type_of(call.argument(0)).class_of().text:
                slugged.add(project_folder(file))
            else:
                yield gap(Kind.ENDPOINT, "This convention may respell controllers' paths.", call)
    for file in application_files(project, "Controller", "[Http"):
        folder = project_folder(file)
        own = [each for each in conventions if each.folder == folder] or conventions
        for owner in filter(_is_controller, file.classes):
            for versions in method_versions(owner):
                if _is_action(versions):
                    yield from _Action(owner, versions, folder in slugged).routes(own)
    yield from _unread(project)


def _unread(project: Project) -> Iterator[Gap]:
    for file in application_files(project, "IApplicationModelConvention", "IControllerModelConv"):
        for mention in file.mentions("AttributeRouteModel"):
            if mention.parent.target == mention:
                yield gap(Kind.ENDPOINT, "This convention changes controllers' paths.", mention)
    for file in application_files(project, "UsePathBase"):
        for call in file.calls("UsePathBase"):
            yield gap(Kind.ENDPOINT, "The paths are also served under this base.", call)


def _is_controller(owner: Code) -> bool:
    lineage = owner.lineage()
    if owner.type != "class_declaration" or has_modifier(owner, "abstract", "static"):
        return False
    if any(attribute(each, "NonController") for each in lineage):
        return False
    is_marked = any(attribute(each, "ApiController", "Controller", "Route") for each in lineage)
    outside = [b.name for each in lineage for b in each.bases if not b.class_of()]
    is_derived = any("Controller" in name and not _is_interface(name) for name in outside)
    return is_marked or is_derived or any(attribute(method, *_VERBS) for method in owner.methods)


def _is_interface(name: str) -> bool:
    return name[:1] == "I" and name[1:2].isupper()


def _is_action(versions: list[Code]) -> bool:
    method = versions[0]
    if not has_modifier(method, "public") or has_modifier(method, "static"):
        return False
    if any(attribute(each, "NonAction", "ChildActionOnly") for each in versions):
        return False
    is_frameworks = has_modifier(versions[-1], "override") or method.name == "Dispose"
    return not is_frameworks or bool(attribute(method, "Route", *_VERBS))


class _Action:
    def __init__(self, owner: Code, versions: list[Code], is_slugged: bool) -> None:
        self.owner = owner
        self.method = method = versions[0]
        written = (attributes(each, "Route", "AcceptVerbs", *_VERBS) for each in versions)
        self.written = next(filter(None, written), [])
        self.guards = action_guards(owner.file, [*reversed(owner.lineage()), *versions])
        areas = (attribute(each, "Area").argument(0).string() for each in owner.lineage())
        renamed = attribute(method, "ActionName").argument(0).string()
        self.names = {
            "controller": owner.name.removesuffix("Controller"),
            "action": renamed or method.name.removesuffix("Async"),
            "area": next(filter(None, areas), ""),
        }
        self.is_slugged = is_slugged

    def routes(self, conventions: list[_Convention]) -> Iterator[Finding]:
        outer = (attributes(each, "Route", "RoutePrefix") for each in self.owner.lineage())
        prefixes = [_template(each) for each in next(filter(None, outer), [])]
        for at, template, verbs in self._selectors():
            for code in (*prefixes, template):
                if code and code.string() is None:
                    reason = f"The value of `{code.text[:80]}` is not in the source."
                    yield gap(Kind.ENDPOINT, reason, code)
            path = template.template()
            if path.startswith(("/", "~/")) or (template and not prefixes):
                paths = [path.lstrip("~")]
            elif prefixes:
                paths = [joined(prefix.template().lstrip("~"), path) for prefix in prefixes]
            elif not (paths := self._conventional(conventions)) and not conventions:
                yield gap(Kind.ENDPOINT, "No route to this action was found.", self.method)
            for each in paths:
                yield Route(
                    at=at if self.method.contains(at) else self.method,
                    methods=verbs or self._default_verbs(),
                    path=_TOKEN.sub(self._token, each).rstrip("/"),
                    handler=self.method,
                    guards=self.guards,
                )

    def _selectors(self) -> Iterator[tuple[Code, Code, list[str]]]:
        """Each template with its verbs. Verbs without a template go to those without a verb."""
        bare = [each for each in self.written if not _template(each)]
        shared = [verb for each in bare for verb in _verbs(each)]
        templated = [each for each in self.written if each not in bare]
        for each in templated:
            yield each, _template(each), _verbs(each) or shared
        if not templated or (bare and all(map(_verbs, templated))):
            yield next(iter(bare), self.method), self.method.absent, shared

    def _default_verbs(self) -> list[str]:
        """The older Web API takes the verb from the start of an action's name."""
        if not self.owner.extends("ApiController") or "System.Web.Http" not in self.owner.file.text:
            return [ANY_METHOD]
        return [verb for verb in VERBS if self.method.name.lower().startswith(verb)] or ["post"]

    def _token(self, token: re.Match[str]) -> str:
        name = self.names[token[1].lower()]
        return re.sub(r"([a-z])([A-Z])", r"\1-\2", name).lower() if self.is_slugged else name

    def _conventional(self, conventions: list[_Convention]) -> list[str]:
        """By the routes that name this action, or else by the first general one."""
        fitting = [each for each in conventions if self._fits(each)]
        dedicated = [each for each in fitting if "{action" not in each.pattern]
        paths = [_PARAMETER.sub(self._filled, each.pattern) for each in dedicated or fitting[:1]]
        for each in fitting[:1] if not dedicated else ():
            if all(each.defaults.get(key) == self.names[key] for key in ("controller", "action")):
                paths.append(_PARAMETER.sub(self._filled, each.pattern.partition("{controller")[0]))
        return paths

    def _fits(self, convention: _Convention) -> bool:
        is_web_api = "{controller" in convention.pattern and "{action" not in convention.pattern
        for key, name in self.names.items():
            if f"{{{key}" in convention.pattern:
                if not name:
                    return False
            elif key == "action" and is_web_api and key not in convention.defaults:
                return self.owner.extends("ApiController")
            elif convention.defaults.get(key, "").lower() != name.lower():
                return False
        return True

    def _filled(self, parameter: re.Match[str]) -> str:
        """An optional parameter is left out unless the action takes it."""
        name = parameter["name"]
        if name in _TOKENS:
            return self.names[name]
        is_taken = any(each.name.lower() == name.lower() for each in self.method.parameters)
        return parameter[0] if is_taken or not parameter["optional"] else ""


def _template(written: Code) -> Code:
    if attribute_name(written) == "AcceptVerbs":
        return written.keyword("Route")
    return written.argument(0, "template")


def _verbs(written: Code) -> list[str]:
    name = attribute_name(written)
    if name == "AcceptVerbs":
        return [each.string() or each.name for each in written.arguments]
    return [_VERBS[name]] if name in _VERBS else []


def _conventions(project: Project) -> Iterator[_Convention]:
    for file in application_files(project, *_DEFAULT_ROUTES, *_NAMED_ROUTES):
        for call in file.calls(*_DEFAULT_ROUTES, *_NAMED_ROUTES):
            after = 2 if call.name == "MapAreaControllerRoute" else 1
            written = call.argument(after, "pattern", "template", "url", "routeTemplate")
            pattern = written.template() if written else _DEFAULT_PATTERN
            defaults = {
                p["name"]: p["default"] for p in _PARAMETER.finditer(pattern) if p["default"]
            }
            given = call.argument(after + 1, "defaults").children
            for key, value in zip(given[::2], given[1::2], strict=False):
                if value.name == "Optional":
                    pattern = pattern.replace(f"{{{key.text}}}", f"{{{key.text}?}}")
                defaults[key.text.lower()] = value.template()
            if after == 2:
                defaults["area"] = call.argument(1, "areaName").template()
            yield _Convention(project_folder(file), pattern, defaults)


FRAMEWORK = Framework("ASP.NET Core", [Kind.ENDPOINT], read)

"""Routes by decorator on any other router, and the frameworks that are not understood."""

from collections.abc import Iterator

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import VERBS, Finding, Framework, Route, Router, gap
from codeloupe.inventory.frameworks.python.routing import (
    FASTAPI_ROUTERS,
    FLASK_APIS,
    FLASK_ROUTERS,
    class_names,
    guards_below,
    route_decorators,
)
from codeloupe.inventory.model import Gap, Kind

_UNKNOWN = {
    Kind.ENDPOINT: "aiohttp.web blacksheep bottle cherrypy connexion falcon flask_appbuilder "
    "litestar ninja_extra pyramid robyn sanic tastypie tornado.web twisted.web webapp2",
    Kind.TABLE: "beanie mongoengine odmantic ormar peewee piccolo pony tortoise",
}


def read(project: Project) -> Iterator[Finding]:
    known = FASTAPI_ROUTERS | FLASK_ROUTERS | FLASK_APIS
    for call in route_decorators(project):
        router, path = call.receiver.resolve(), call.argument(0, "path", "rule", "uri")
        is_ninja = router.origin.startswith("ninja")
        looks_like_route = path.template().startswith("/") and not path.is_list
        if looks_like_route and not is_ninja and known.isdisjoint(class_names(router)):
            yield from _route(call, router, path)
    for kind, packages in _UNKNOWN.items():
        for package in packages.split():
            yield from _unknown(project, kind, package)


def _route(call: Code, router: Code, path: Code) -> Iterator[Finding]:
    listed = call.keyword("methods", "method").strings() or ["GET"]
    yield Route(
        at=call,
        router=router,
        path=path,
        methods=[call.name] if call.name in VERBS else listed,
        handler=call.decorated,
        guards=guards_below(call),
    )
    if prefix := router.keyword("prefix", "url_prefix"):
        yield Router(key=router, prefix=prefix)
    if not (router.class_of() or call.definition()):
        reason = "The kind of this router is not known, so its paths may lack a prefix."
        yield gap(Kind.ENDPOINT, reason, router or call)


def _unknown(project: Project, kind: Kind, package: str) -> Iterator[Gap]:
    parent, _, module = package.rpartition(".")
    files = project.importing(package)
    files += (file for file in project.importing(parent) if parent and module in file.imports)
    if file := next((file for file in files if not file.is_test), None):
        reason = f"The source uses {package}, which the inventory does not understand."
        yield Gap(kind=kind, reason=reason, path=file.path)


FRAMEWORK = Framework("Python", [Kind.ENDPOINT], read)

"""The methods that a framework calls on a class that it is given."""

import fnmatch

from codeloupe.graph.model import qualified_name
from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.types import type_of
from codeloupe.languages.modules import closest

_OF_GUARDS = [
    *("__call__", "dispatch", "process_request", "process_view", "authenticate"),
    *("has_permission", "has_object_permission", "canActivate", "use", "intercept", "transform"),
    *("preHandle", "doFilter", "doFilterInternal", "filter", "handle", "call"),
    *("Invoke", "InvokeAsync", "OnActionExecuting"),
]
_BEFORE_VIEWS = ["setup", "dispatch", "dispatch_request", "initial", "get_permissions", "test_func"]
_READING = ["get_queryset", "get_object", "get_serializer_class", "get_context_data"]
_WRITING = ["get_queryset", "get_object", "get_serializer_class", "get_form", "form_valid"]
_OF_VIEWS = {
    "GET": ["get", "list", "retrieve", *_READING],
    "POST": ["post", "create", *_WRITING, "perform_create", "get_success_url"],
    "PUT": ["put", "update", *_WRITING, "perform_update"],
    "PATCH": ["patch", "partial_update", "update", *_WRITING, "perform_update"],
    "DELETE": ["delete", "destroy", "get_queryset", "get_object", "perform_destroy"],
}
_OF_JOBS = ["handle", "run", "perform", "process", "execute", "__call__", "Handle"]
_OF_FORMS = {
    "is_valid": ("validate_*", "clean_*", "validate", "clean"),
    "validate_on_submit": ("validate_*", "validate"),
    "save": ("create", "update"),
}
_MAKERS = {"get_serializer": "serializer_class", "get_form": "form_class"}
_DISPATCHES = ("Send", "Publish", "execute", "publish")
_MEDIATORS = ("IMediator", "ISender", "IPublisher", "CommandBus", "QueryBus")


def of_guard(guard: Code) -> list[Code]:
    return _methods(guard, _OF_GUARDS)


def of_job(job: Code) -> list[Code]:
    return _methods(job, _OF_JOBS)


def of_view(view: Code, method: str) -> list[Code]:
    """In the order in which Django and its REST framework call them."""
    names = _OF_VIEWS.get(method) or [name for names in _OF_VIEWS.values() for name in names]
    return _methods(view, [*_BEFORE_VIEWS, *names])


def before(handler: Code) -> list[Code]:
    """Spring fills a controller's model before each of its handlers."""
    methods = handler.enclosing_class.methods if handler.file.dialect.family == "jvm" else []
    return [each for each in methods if each != handler and each.decorator("ModelAttribute")]


def run_by(call: Code) -> list[Code]:
    """The source's methods that a library's method calls back, or hands a message to."""
    if call.name in _OF_FORMS and (form := _form_of(call.receiver)):
        own = [method.name for holder in form.lineage() for method in holder.methods]
        patterns = _OF_FORMS[call.name]
        return _methods(form, [name for each in patterns for name in fnmatch.filter(own, each)])
    if call.name in _DISPATCHES and call.receiver:
        message = type_of(call.argument(0))
        return [method for handler in _handlers_of(message) for method in of_job(handler)]
    return []


def is_dispatch(call: Code) -> bool:
    """Whether it hands a message to a mediator, whose handler is somewhere in the source."""
    return call.name in _DISPATCHES and type_of(call.receiver).name in _MEDIATORS


def _form_of(value: Code) -> Code:
    """The class of a form or a serializer, which a view may name in `serializer_class`."""
    made = value.resolve()
    if made.name in _MAKERS:
        return made.enclosing_class.member(_MAKERS[made.name]).resolve().class_of()
    return value.class_of() or made.callee.resolve().class_of()


def _handlers_of(message: Code) -> list[Code]:
    """The classes that implement `IRequestHandler<Message>` or the like.

    Types are compared by name, since `Create.Command` is often written in a method `Create`.
    """
    family, wanted = message.file.dialect.family, f".{message.text}"
    files = message.file.project.files(family, "Handler<") if message else []
    found = [
        owner
        for file in files
        if message.name in file.text and not file.is_test
        for owner in file.classes
        for base in owner.bases
        for taken in base.type_arguments[:1]
        if base.name.endswith("Handler")
        if f".{qualified_name(taken.class_of().symbol) or taken.text}".endswith(wanted)
    ]
    if len({owner.name for owner in found}) < len(found):  # namesakes in several features
        nearest = closest([owner.path for owner in found], message.path)
        return [owner for owner in found if owner.path in nearest]
    return found


def _methods(owner: Code, names: list[str]) -> list[Code]:
    nearest = {m.name: m for holder in reversed(owner.lineage()) for m in holder.methods}
    return [nearest[name] for name in dict.fromkeys(names) if name in nearest]

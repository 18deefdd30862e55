"""The methods that a framework calls on a class that it is given."""

from codeloupe.inventory.code.nodes import Code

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
_OF_JOBS = ["handle", "run", "perform", "process", "execute", "__call__"]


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


def _methods(owner: Code, names: list[str]) -> list[Code]:
    nearest = {m.name: m for holder in reversed(owner.lineage()) for m in holder.methods}
    return [nearest[name] for name in dict.fromkeys(names) if name in nearest]

"""What a Django view answers: its methods, each with a handler and guards."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.findings import VERBS, guard
from codeloupe.inventory.frameworks.python.django.configuration import imported, setting
from codeloupe.inventory.frameworks.python.routing import decorator_guards, unwrapped, verb_methods
from codeloupe.inventory.model import ANY_METHOD, Guard

LIST_ACTIONS = {"get": "list", "post": "create"}
DETAIL_ACTIONS = {
    "get": "retrieve",
    "put": "update",
    "patch": "partial_update",
    "delete": "destroy",
}

_GENERIC_VIEWS = {
    "get": "TemplateView ListView DetailView RedirectView ArchiveIndexView YearArchiveView "
    "MonthArchiveView DayArchiveView DateDetailView FilterView Feed PasswordChangeDoneView "
    "PasswordResetDoneView PasswordResetCompleteView SpectacularAPIView SpectacularSwaggerView",
    "get post": "FormView CreateView UpdateView DeleteView LoginView PasswordChangeView "
    "PasswordResetView PasswordResetConfirmView",
    "post": "LogoutView ObtainAuthToken TokenObtainPairView TokenRefreshView TokenVerifyView",
}
_VERBS_OF = {
    name: verbs.split() for verbs, names in _GENERIC_VIEWS.items() for name in names.split()
}
_ACTIONS_BY_WORD = {
    "List": ["list"],
    "Create": ["create"],
    "Retrieve": ["retrieve"],
    "Update": ["update", "partial_update"],
    "Destroy": ["destroy"],
}
_VIEW_SETS = {
    "ModelViewSet": "ListCreateRetrieveUpdateDestroy",
    "ReadOnlyModelViewSet": "ListRetrieve",
}
_LIMITS = {"require_GET": ["get"], "require_safe": ["get"], "require_POST": ["post"]}
_LISTS_METHODS = ("require_http_methods", "api_view")
_POLICIES = ("authentication_classes", "permission_classes", "throttle_classes")


class Answer(NamedTuple):
    method: str
    handler: Code
    guards: list[Guard]


def answers(written: Code) -> Iterator[Answer]:
    view, guards = unwrapped(written)
    if view.name == "as_view" and (actions := view.argument(0, "actions").resolve().keywords):
        names = {method: name.template() for method, name in actions.items()}
        found = action_answers(view.receiver.resolve(), names)
    elif view.name == "as_view" or (view.is_call and view.class_of()):
        found = _of_class(view.receiver if view.name == "as_view" else view.class_of())
    else:
        found = _of_function(view)
    return (answer._replace(guards=[*guards, *answer.guards]) for answer in found)


def _of_function(view: Code) -> Iterator[Answer]:
    function = view.definition() if view.definition().is_function else view.resolve()
    methods = [ANY_METHOD]
    guards: list[Guard] = []
    for each in function.decorators:
        if each.name in (*_LIMITS, *_LISTS_METHODS):
            methods = _LIMITS.get(each.name) or each.argument(0).strings() or ["get"]
        elif each.name in _POLICIES:
            guards += map(guard, each.argument(0).items)
        else:
            guards += decorator_guards([each])
    return (Answer(method, function, guards) for method in methods)


def _of_class(written: Code) -> Iterator[Answer]:
    view = written.resolve()
    handlers = {verb: view for name in _outside_bases(view) for verb in _VERBS_OF.get(name, ())}
    if any(name.endswith("APIView") for name in _outside_bases(view)):
        generic = [name for name in _outside_bases(view) if name.endswith("APIView")]
        for verb, action in (*LIST_ACTIONS.items(), *DETAIL_ACTIONS.items()):
            if action in _actions_of(generic):
                handlers[verb] = _action(view, action)
    handlers |= verb_methods(view)
    for verb, handler in (handlers or {ANY_METHOD: view.member("dispatch") or view}).items():
        if _is_allowed(view, verb):
            yield Answer(verb, handler, _class_guards(view, handler))


def action_answers(view: Code, actions: Mapping[str, str]) -> Iterator[Answer]:
    """Of some actions by method, those that a view set has."""
    inherited = _actions_of(_outside_bases(view))
    for verb, action in actions.items():
        is_there = view.member(action).is_function or action in inherited or not view.is_class
        if is_there and _is_allowed(view, verb):
            handler = _action(view, action)
            yield Answer(verb, handler, _class_guards(view, handler))


def _action(view: Code, action: str) -> Code:
    """Its own method, or the hook that REST framework's calls, or else the class."""
    hook = "perform_" + action.removeprefix("partial_")
    return view.member(action) or view.member(hook) or view


def _outside_bases(view: Code) -> list[str]:
    bases = [base for each in view.lineage() for base in each.bases] if view.is_class else [view]
    return [base.origin.rpartition(".")[2] or base.name for base in bases if not base.class_of()]


def _actions_of(bases: list[str]) -> set[str]:
    """REST framework's classes are named for what they do, as `ListCreateAPIView` is."""
    generic = (name for name in bases if name.endswith(("APIView", "ModelMixin", "ModelViewSet")))
    words = "".join(_VIEW_SETS.get(name, name) for name in generic)
    return {
        action for word, actions in _ACTIONS_BY_WORD.items() if word in words for action in actions
    }


def _is_allowed(view: Code, verb: str) -> bool:
    allowed = view.member("http_method_names").strings()
    return verb not in VERBS or not allowed or verb in allowed


def _class_guards(view: Code, handler: Code) -> list[Guard]:
    mixins = [base for each in view.lineage() for base in each.bases if _guards_access(base)]
    guards = [*_method_decorators(view, handler.name), *map(guard, mixins)]
    guards += _method_decorators(view.member("dispatch"), "")
    is_rest = any(name.endswith(("APIView", "ViewSet")) for name in _outside_bases(view))
    for policy in _POLICIES if is_rest else ():
        own = handler.decorator("action").keyword(policy) or view.member(policy)
        default = (
            setting(view.file, "REST_FRAMEWORK").resolve().keyword(f"DEFAULT_{policy.upper()}")
        )
        guards += map(guard, own.items) if own else map(dotted_guard, default.items)
    return guards + (_method_decorators(handler, "") if handler.is_function else [])


def _guards_access(base: Code) -> bool:
    is_own_check = base.name.endswith("Mixin") and base.member("dispatch")
    return bool(is_own_check) or base.name.endswith(("RequiredMixin", "PassesTestMixin"))


def _method_decorators(definition: Code, method: str) -> list[Guard]:
    found: list[Code] = []
    for each in definition.decorators:
        if each.name != "method_decorator":
            found += [] if each.name in ("action", "detail_route", "list_route") else [each]
        elif each.argument(1, "name").template() in ("", "dispatch", method):
            found += each.argument(0).items or [each.argument(0)]
    return decorator_guards(found)


def dotted_guard(dotted: Code) -> Guard:
    """The guard that a string in the settings names."""
    name = dotted.template().rpartition(".")[2]
    return Guard(name=name, symbol=imported(dotted).symbol, path=dotted.path, line=dotted.line)

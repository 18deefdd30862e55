"""The filters that run before an action of a Rails controller."""

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.findings import ANONYMOUS
from codeloupe.inventory.frameworks.ruby.classes import declarations, lineage, method_named
from codeloupe.inventory.model import Guard

_FILTERS = ("before_action", "before_filter", "around_action", "append_before_action")
_FIRST = ("prepend_before_action", "prepend_around_action")
_SKIPS = ("skip_before_action", "skip_before_filter", "skip_around_action")
# These are filters by their own name.
_MACROS = (
    *("http_basic_authenticate_with", "rate_limit"),
    *("load_and_authorize_resource", "authorize_resource"),
)


def filters(controller: Code, action: str) -> list[Guard]:
    guards: list[Guard] = []
    for call in controller.file.project.remembered(_declared, controller, list[Code]()):
        only, excepted = call.keyword("only"), call.keyword("except")
        if (only and action not in only.strings()) or action in excepted.strings():
            continue
        names = [each.string() or each.name or ANONYMOUS for each in call.arguments] or [ANONYMOUS]
        if call.name in _MACROS:
            names = [call.name]
        elif call.name == "allow_unauthenticated_access":  # of Rails's authentication generator
            names = ["require_authentication"]
        elif call.name in _SKIPS and call.keyword("if", "unless"):
            continue
        guards = [each for each in guards if each.name not in names or each.name == ANONYMOUS]
        if call.name in (*_FILTERS, *_FIRST, *_MACROS):
            new = [
                Guard(
                    name=name,
                    symbol=method_named(controller, name).symbol,
                    path=call.path,
                    line=call.line,
                )
                for name in names
            ]
            guards = new + guards if call.name in _FIRST else guards + new
    return guards


def _declared(controller: Code) -> list[Code]:
    names = (*_FILTERS, *_FIRST, *_SKIPS, *_MACROS, "allow_unauthenticated_access")
    own = (each for holder in reversed(lineage(controller)) for each in declarations(holder))
    return [each for each in own if (each.is_call or each.is_name) and each.name in names]

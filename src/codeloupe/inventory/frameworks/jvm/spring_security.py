"""What runs before a Spring controller: security filter chains and interceptors."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.code.project import File, Project
from codeloupe.inventory.code.types import chain, type_of
from codeloupe.inventory.findings import VERBS, guard
from codeloupe.inventory.frameworks.jvm.annotations import values
from codeloupe.inventory.frameworks.jvm.configuration import configuration_of, module_of
from codeloupe.inventory.model import Guard
from codeloupe.inventory.paths import normalised

_BUILDERS = ("HttpSecurity", "ServerHttpSecurity")
_EVERYTHING = ("anyRequest", "anyExchange")
_MATCHERS = ("requestMatchers", "antMatchers", "mvcMatchers", "pathMatchers", *_EVERYTHING)
_SCOPES = ("securityMatcher", "antMatcher", "mvcMatcher")
_FILTERS = ("addFilter", "addFilterBefore", "addFilterAfter", "addFilterAt")
_RULES = (
    *("permitAll", "denyAll", "anonymous", "authenticated", "fullyAuthenticated", "access"),
    *("hasRole", "hasAnyRole", "hasAuthority", "hasAnyAuthority", "hasIpAddress"),
)
_WILDCARDS = {"/**": "(?:/.*)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@dataclass(frozen=True)
class _Rule:
    guard: Guard
    patterns: tuple[str, ...] = ("/**",)
    methods: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    is_known: bool = True
    """False if it has patterns that the source does not spell."""

    def applies(self, method: str, path: str) -> bool:
        is_method = not self.methods or method in self.methods
        return is_method and _matches(self.patterns, path) and not _matches(self.excluded, path)


@dataclass(frozen=True)
class _Chain:
    at: Code
    scope: tuple[str, ...]
    filters: tuple[Guard, ...]
    rules: tuple[_Rule, ...]

    def guards(self, method: str, path: str) -> list[Guard]:
        is_sure = True
        for rule in self.rules:
            if rule.applies(method, path):
                if rule.guard.name == "permitAll":
                    return list(self.filters)
                name = rule.guard.name + ("" if is_sure else " (unless an earlier rule applies)")
                return [*self.filters, replace(rule.guard, name=name)]
            is_sure &= rule.is_known
        return list(self.filters)


def request_guards(file: File, method: str, path: str) -> list[Guard]:
    """Those of the first chain that takes a request, and then the interceptors."""
    project, path = file.project, normalised(path)
    chains = [c for c in project.shared(_chains) if _serves(c.at.path, file)]
    taking = next((each for each in chains if _matches(each.scope, path)), None)
    interceptors = project.shared(_interceptors)
    return [
        *(taking.guards(method, path) if taking else ()),
        *(i.guard for i in interceptors if _serves(i.guard.path, file) and i.applies(method, path)),
    ]


def _serves(path: str, file: File) -> bool:
    """Where a source has several applications, each has its own configuration."""
    applications = file.project.shared(_applications)
    return len(applications) < 2 or module_of(path) == module_of(file.path)


def _applications(project: Project) -> set[str]:
    files = project.files("jvm", "@SpringBootApplication", "@SpringCloudApplication")
    return {module_of(file.path) for file in files if not file.is_test}


def _chains(project: Project) -> list[_Chain]:
    found = []
    for file in project.files("jvm", "HttpSecurity"):
        for mention in file.mentions(*_BUILDERS) if not file.is_test else ():
            if mention.parent.is_parameter:
                method = mention.enclosing_function
                scopes = (call for call in method.calls(*_SCOPES) if not _is_in_rule(call))
                scope = [text for call in scopes for text in _rule(call, call.arguments).patterns]
                filters = tuple(_component(call) for call in method.calls(*_FILTERS))
                rules = tuple(_rules(method))
                if (filters or rules) and _is_active(method):
                    found.append(_Chain(method, tuple(scope or ["/**"]), filters, rules))
    return sorted(found, key=_order)


def _is_active(method: Code) -> bool:
    """Whether the conditions on a bean hold with the default properties and profiles."""
    configuration = configuration_of(method.file)
    active = configuration.get("spring.profiles.active").replace(" ", "").split(",")
    for holder in (method, method.enclosing_class):
        profiles = [each.template() for each in values(holder.decorator("Profile"))]
        if profiles and not any((p.lstrip("!") in active) != p.startswith("!") for p in profiles):
            return False
        condition = holder.decorator("ConditionalOnProperty")
        prefix, wanted = (condition.keyword(key).template() for key in ("prefix", "havingValue"))
        for name in values(condition, "name"):
            given = configuration.get(f"{prefix}.{name.template()}".lstrip(".")).lower()
            holds = given == wanted.lower() if wanted else given != "false"
            if not (holds if given else condition.keyword("matchIfMissing").is_true):
                return False
    return True


def _is_in_rule(call: Code) -> bool:
    return call.parent.parent.name in _MATCHERS and not call.chained


def _order(found: _Chain) -> int:
    written = found.at.decorator("Order") or found.at.enclosing_class.decorator("Order")
    text = written.argument(0).resolve().text
    return int(text) if text.isdecimal() else -1 if "HIGHEST" in text else 100


def _rules(method: Code) -> Iterator[_Rule]:
    for call in method.calls(*_MATCHERS, "authorize"):
        if call.name == "authorize" and call.arguments:  # Kotlin's DSL
            yield _rule(call.argument(-1), call.arguments[:-1])
        elif call.chained.name in _RULES:
            yield _rule(call.chained, call.arguments)


def _rule(access: Code, matchers: list[Code]) -> _Rule:
    patterns, methods, is_known = [], [], True
    pending = list(matchers)
    for each in pending:
        if each.name.lower() in VERBS and not each.is_call:
            methods.append(each.name)
        elif texts := each.strings():
            patterns += texts
        elif each.name in _EVERYTHING:
            patterns.append("/**")
        elif each.is_call and each.arguments and not each.name.startswith("to"):
            pending += each.arguments  # antMatcher(GET, "/a"), mvc.pattern("/a")
        elif not each.text.startswith(("PathRequest", "EndpointRequest", "DispatcherType")):
            is_known = False
    is_everything = len(methods) == len(matchers)
    given = ", ".join(each.string() or each.text[:60] for each in access.arguments)
    name = f"{access.name}({given})" if given else access.name
    return _Rule(
        Guard(name=name, path=access.path, line=access.line),
        ("/**",) if is_everything else tuple(patterns),
        tuple(methods),
        is_known=is_known,
    )


def _interceptors(project: Project) -> list[_Rule]:
    found = []
    for file in project.files("jvm", "InterceptorRegistry"):
        for call in file.calls("addInterceptor") if not file.is_test else ():
            patterns = _patterns(call, "addPathPatterns") or ("/**",)
            excluded = _patterns(call, "excludePathPatterns")
            found.append(_Rule(_component(call), patterns, excluded=excluded))
    return found


def _patterns(call: Code, name: str) -> tuple[str, ...]:
    given = (each for link in chain(call) if link.name == name for each in link.arguments)
    return tuple(text for each in given for text in each.strings())


def _component(call: Code) -> Guard:
    """The filter or interceptor that a call adds, named by its class."""
    given = call.argument(0)
    made = given.resolve()
    while made.name in ("apply", "also") and made.receiver:
        made = made.receiver
    return guard(type_of(given).class_of() or type_of(made) or type_of(given) or given, call)


def _matches(patterns: tuple[str, ...], path: str) -> bool:
    return any(_ant_pattern(pattern).fullmatch(path) for pattern in patterns)


@lru_cache(maxsize=1024)
def _ant_pattern(pattern: str) -> re.Pattern[str]:
    parts = re.split(r"(/\*\*|\*+|\?)", re.sub(r"\{\w+\}", "*", normalised(pattern)))
    return re.compile("".join(_WILDCARDS.get(part) or re.escape(part) for part in parts))

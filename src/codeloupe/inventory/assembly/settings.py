"""Variables and settings: one item for each name, with no secret's value."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codeloupe.inventory.assembly.found import Found
from codeloupe.inventory.assembly.places import context_of, in_order, place, use
from codeloupe.inventory.findings import SettingUse
from codeloupe.inventory.model import Context, Kind, Setting
from codeloupe.text.masking import masked
from codeloupe.text.masking import names as secret_names

# Masking takes long to load, and most defaults are plain words or numbers.
_MAY_HOLD_SECRET = re.compile(r"://.*[@=]|[=:].*\s|[=;]|[\w+/-]{16}|[\"']:")
_WITH_PASSWORD = re.compile(r"(?!mailto:)[\w.-]+:[^\s/@]+@\w")
_CONTEXTS = (Context.APPLICATION, Context.IMPLICIT, Context.DEPLOYMENT, Context.TEST)


def assemble(found: Found) -> Iterator[Setting]:
    by_name: dict[tuple[Kind, str], list[tuple[str, SettingUse]]] = defaultdict(list)
    for framework, each in found.named(SettingUse):
        by_name[each.kind, each.name].append((framework, each))
    for named in by_name.values():
        if not all(each.only_if_known for _, each in named):
            named.sort(key=lambda pair: _rank(pair[1]))
            yield _setting(named[0][0], [each for _, each in named])


def _context(each: SettingUse) -> Context:
    """A variable is the application's own only if the application reads it."""
    context = each.context or context_of(each.at.path)
    is_only_set = each.sets and each.kind is Kind.VARIABLE and not each.context
    return Context.DEPLOYMENT if is_only_set and context is Context.APPLICATION else context


def _rank(each: SettingUse) -> tuple[bool, int, bool, bool]:
    """A variable's place is where it is read, and a setting's is where it is set."""
    is_second = each.sets == (each.kind is Kind.VARIABLE)
    return each.only_if_known, _CONTEXTS.index(_context(each)), is_second, each.default is None


def _setting(framework: str, uses: list[SettingUse]) -> Setting:
    first = uses[0]
    stated = _stating_default([each for each in uses if _context(each) is _context(first)])
    default = stated.default if stated else None
    is_placed_so = stated.is_secret if stated else any(each.is_secret for each in uses)
    is_hidden = is_placed_so or is_secret(first.name, default or "")
    return Setting(
        **place(first.at),
        kind=first.kind,
        name=first.name,
        context=_context(first),
        framework=framework,
        default=None if is_hidden else default,
        is_secret=is_hidden,
        set_at=in_order([use(each.at) for each in uses if each.sets]),
        reads=in_order([use(each.at) for each in uses if not each.sets]),
    )


def _stating_default(uses: list[SettingUse]) -> SettingUse | None:
    """A variable that is only set has no default if the places disagree about its value."""
    stating = [each for each in uses if each.default is not None]
    if stating and stating[0].sets and stating[0].kind is Kind.VARIABLE:
        return stating[0] if len({each.default for each in stating}) == 1 else None
    return stating[0] if stating else None


def is_secret(name: str, value: str) -> bool:
    kind = secret_names.kind_of(name)
    is_named_so = kind >= secret_names.Kind.TOKEN or (
        kind and name.lower().endswith(("key", "dsn"))
    )
    if _WITH_PASSWORD.match(value):
        return True
    line = f'{name} = "{value}"'
    return bool(is_named_so) or (bool(_MAY_HOLD_SECRET.search(value)) and masked(line) != line)

"""What the blocks of a Rails routes file give to the routes inside them."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from inflection import pluralize, singularize

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.model import Guard
from codeloupe.inventory.paths import joined

OPTIONAL = re.compile(r"\([^()]*\)")


class Position(NamedTuple):
    """What routes are put under."""

    path: str = ""
    prefix: str = ""
    """It begins the names of their helpers, as `admin` does in `admin_stats_path`."""
    suffix: str = ""
    """It ends them, as `shop` does in `close_shop_path`."""

    def below(self, path: str, prefix: str) -> "Position":
        return Position(joined(self.path, path), helper_name(self.prefix, prefix), self.suffix)

    def named(self, path: str, name: str) -> "Position":
        return Position(joined(self.path, path), suffix=helper_name(self.prefix, name))


def helper_name(*parts: str) -> str:
    return "_".join(filter(None, parts))


@dataclass(frozen=True)
class Scope:
    place: Position = field(default_factory=Position)
    """In a resource, that is its row."""
    module: str = ""
    controller: str = ""
    collection: Position = field(default_factory=Position)
    member: Position = field(default_factory=Position)
    shallow: Position = field(default_factory=Position)
    """The place without the resources around it."""
    is_shallow: bool = False
    limits: tuple[Code, ...] = ()
    """The scopes around it, which may give `only` and `except`."""
    guards: tuple[Guard, ...] = ()
    depth: int = 0


def place_on(place: str, scope: Scope) -> Position:
    new = Position(
        joined(scope.collection.path, "new"), suffix=helper_name("new", scope.member.suffix)
    )
    places = {"member": scope.member, "collection": scope.collection, "new": new}
    return places.get(place, scope.place)


def in_resource(call: Code, name: str, outer: Scope) -> Scope:
    segment = call.keyword("path").template() if call.keyword("path") else name
    called = call.keyword("as").string() or name
    shallow = call.keyword("shallow")
    is_shallow = shallow.is_true if shallow else outer.is_shallow
    collection = member = outer.place.named(segment, called)
    nested = outer.place.below(segment, called)
    if call.name == "resources":
        base = outer.shallow if is_shallow else outer.place
        one, parameter = singularize(called), call.keyword("param").string() or "id"
        collection = outer.place.named(segment, helper_name(called, "index" * (one == called)))
        member = base.named(joined(segment, f":{parameter}"), one)
        nested = base.below(joined(segment, f":{one}_{parameter}"), one)
    usual = name if call.name == "resources" else pluralize(name)
    return replace(
        outer,
        place=nested,
        module=joined(outer.module, call.keyword("module").template()),
        controller=call.keyword("controller").string() or usual,
        collection=collection,
        member=member,
        is_shallow=is_shallow,
    )


def in_scope(call: Code, scope: Scope) -> Scope:
    given = {key: "" if v.text == "nil" else v.template() for key, v in call.keywords.items()}
    implied = {
        "namespace": ("path", "module", "as"),
        "scope": ("path",),
        "controller": ("controller",),
    }
    given = dict.fromkeys(implied.get(call.name, ()), call.argument(0).template()) | given
    path, prefix = OPTIONAL.sub("", given.get("path", "")), given.get("as", "")
    return replace(
        scope,
        place=scope.place.below(path, prefix),
        shallow=scope.shallow.below(given.get("shallow_path", path), prefix),
        module=joined(scope.module, given.get("module", "")),
        controller=given.get("controller", scope.controller),
        is_shallow=scope.is_shallow or call.keyword("shallow").is_true,
        limits=(call, *scope.limits),
    )

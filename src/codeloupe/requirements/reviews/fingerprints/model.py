"""What is stored of reviewed code, and how two such records differ."""

from collections.abc import Mapping
from dataclasses import dataclass

from codeloupe.graph.model import MODULE_NAME, bare_name, path_of, qualified_name


@dataclass(frozen=True)
class Version:
    """The state of one function, constant or setting."""

    digest: str
    value: str = ""
    """To quote in a message. Empty unless it is short and could not be a secret."""


@dataclass(frozen=True)
class Fingerprint:
    revision: str
    """Of the whole source. While that is the same, nothing needs comparing."""
    own: Version
    dependencies: Mapping[str, Version]
    """By id, in the form of a symbol's."""


def differences(symbol: str, then: Fingerprint, now: Fingerprint | None) -> dict[str, str]:
    """A sentence for each thing that has changed, by its id."""
    if now is None:
        return {symbol: f"{symbol} is gone."}
    found = {}
    if now.own.digest != then.own.digest:
        found[symbol] = f"{symbol} {_changed(then.own, now.own)}."
    name = path_of(symbol) if qualified_name(symbol) == MODULE_NAME else qualified_name(symbol)
    lost = {id: one for id, one in then.dependencies.items() if id not in now.dependencies}
    gained = {id: one for id, one in now.dependencies.items() if id not in then.dependencies}
    for id, old in then.dependencies.items():
        # What moved to another file or class is compared with what has its name there.
        namesakes = [other for other in gained if bare_name(other) == bare_name(id)]
        namesakes.sort(key=lambda other: gained[other].digest != old.digest)
        new = now.dependencies.get(id)
        if new is None and namesakes:
            id, new, _ = namesakes[0], gained.pop(namesakes[0]), lost.pop(id)
        if new and new.digest != old.digest:
            found[id] = f"{id}, which {name} depends on, {_changed(old, new)}."
    if found:  # which explains whatever is lost or gained
        return found
    return {id: f"{name} no longer depends on {id}." for id in lost} | {
        id: f"{name} now depends on {id}." for id in gained
    }


def _changed(old: Version, new: Version) -> str:
    has_values = old.value and new.value and old.value != new.value
    return f"has changed from {old.value} to {new.value}" if has_values else "has changed"

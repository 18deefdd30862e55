"""Findings that several kinds of file give."""

import re
from collections.abc import Iterator

from codeloupe.inventory.findings import SettingUse
from codeloupe.inventory.formats.tree import COMPUTED, Node
from codeloupe.inventory.model import Command, Context, Kind, Use
from codeloupe.inventory.toolchains.common import shown

_VARIABLE_NAME = re.compile(r"[A-Za-z_][\w.:-]*")


def sets_variable(
    path: str,
    line: int,
    name: str,
    value: str | None,
    context: Context | None = None,
    is_secret: bool = False,
) -> Iterator[SettingUse]:
    """It also sets the key of .NET or Spring that it stands for, if the source has that key."""
    if not _VARIABLE_NAME.fullmatch(name):
        return
    at = Use(path=path, line=line)
    is_literal = bool(value) and not re.search(rf"\$[\w{{(]|{COMPUTED}", value or "")
    default = value if is_literal else None
    yield SettingUse(
        at=at, name=name, default=default, sets=True, context=context, is_secret=is_secret
    )
    if "_" in name:
        key = name.replace("__", ":") if "__" in name else name.lower().replace("_", ".")
        yield SettingUse(
            at=at,
            name=key,
            kind=Kind.SETTING,
            sets=True,
            context=Context.DEPLOYMENT,
            only_if_known=True,
        )


def sets_variables(path: str, listed: Node, context: Context | None = None) -> Iterator[SettingUse]:
    """From a mapping, a list of `NAME=value`, or a list of `name` and `value` pairs."""
    for entry in listed:
        if entry.key:
            name, value = entry.key, entry.text or entry["value"].text
            if entry.children and not entry["value"]:
                continue
        elif entry.children:
            name, value = (entry["name"] or entry["key"]).text, entry["value"].text
        else:
            name, _, value = entry.text.partition("=")
        is_secret = bool(entry["valueFrom"]["secretKeyRef"])
        yield from sets_variable(path, entry.line, name, value, context, is_secret)


def job(path: str, line: int, name: str, runs: str = "", schedule: str = "") -> Command:
    return Command(
        source="",
        path=path,
        start_line=line,
        end_line=line,
        kind=Kind.JOB,
        name=shown(name),
        runs=shown(runs),
        schedule=schedule,
    )

"""Run every framework over a source, and assemble what they find."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from codeloupe.inventory.assembly import endpoints, requests, settings, tables
from codeloupe.inventory.assembly.found import Found
from codeloupe.inventory.assembly.places import context_of, is_example
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.frameworks import frameworks_for
from codeloupe.inventory.model import (
    Command,
    Context,
    Dependency,
    Endpoint,
    Gap,
    Inventory,
    Item,
    Kind,
    Setting,
)

_Result = TypeVar("_Result")
_MAX_SECONDS = 60
"""For one framework, which must not keep the calls from being published."""


def take_inventory(project: Project, *, strict: bool = False) -> Inventory:
    """A framework that fails leaves a gap. With `strict`, its error is raised."""
    attempt = partial(_attempt, project, strict=strict)
    found = Found()
    for framework in list(attempt(lambda: frameworks_for(project.languages), "the source", Kind)):
        if isinstance(framework, Gap):
            found.add("", framework)
            continue
        for finding in attempt(partial(framework.read, project), framework.name, framework.kinds):
            found.add(framework.name, finding)
    results: list[Item | Gap] = [*found.of(Gap), *found.of(Dependency)]
    results += attempt(lambda: endpoints.assemble(found), "the routes", [Kind.ENDPOINT])
    served = [each for each in results if isinstance(each, Endpoint)]
    results += attempt(lambda: requests.assemble(found, served), "the requests", [Kind.REQUEST])
    results += attempt(lambda: tables.assemble(found), "the models", [Kind.TABLE])
    kinds = [Kind.VARIABLE, Kind.SETTING]
    results += attempt(lambda: settings.assemble(found), "the settings", kinds)
    results += (_placed(command, framework) for framework, command in found.named(Command))
    distinct = dict.fromkeys(results)
    items = [each for each in distinct if not isinstance(each, Gap)]
    if any(_is_own(file.path) for file in project.files()):  # or else the examples are all it has
        items = list(map(_with_examples_marked, items))
    gaps = [g for g in distinct if isinstance(g, Gap) and context_of(g.path) is not Context.TEST]
    return Inventory(tuple(sorted(items, key=_order)), tuple(gaps))


def _attempt(
    project: Project,
    work: Callable[[], Iterable[_Result]],
    subject: str,
    kinds: Iterable[Kind],
    strict: bool,
) -> Iterator[_Result | Gap]:
    project.deadline = time.process_time() + _MAX_SECONDS
    try:
        yield from work()
    except Exception as error:  # what was found so far is kept, and the others go on
        if strict:
            raise
        reason = f"Reading {subject} failed ({type(error).__name__})."
        yield from (Gap(kind=kind, reason=reason, path="") for kind in kinds)


def _placed(command: Command, framework: str) -> Command:
    """The command that runs the tests is the application's own, wherever it is written."""
    is_own = command.context is Context.APPLICATION and command.purpose != "test"
    is_test = is_own and context_of(command.path) is Context.TEST
    context = Context.TEST if is_test else command.context
    return replace(command, framework=command.framework or framework, context=context)


def _is_own(path: str) -> bool:
    return context_of(path) is Context.APPLICATION and not is_example(path)


def _with_examples_marked(item: Item) -> Item:
    """A variable that the library reads too is its own."""
    reads = item.reads if isinstance(item, Setting) else ()
    is_only_there = is_example(item.path) and not any(_is_own(use.path) for use in reads)
    is_marked = is_only_there and item.context is Context.APPLICATION
    return replace(item, context=Context.EXAMPLE) if is_marked else item


def _order(item: Item) -> tuple[int, int, str, int]:
    return (
        list(Kind).index(item.kind),
        list(Context).index(item.context),
        item.path,
        item.start_line,
    )

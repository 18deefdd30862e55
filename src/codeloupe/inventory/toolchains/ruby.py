"""Bundler's Gemfile and its lock, and the usual commands of Rails and RSpec."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Parser

from codeloupe.inventory.formats.files import Files, folder_of
from codeloupe.inventory.model import Dependency
from codeloupe.inventory.toolchains.common import Task, dependency, usual_check
from codeloupe.inventory.toolchains.purposes import Purpose
from codeloupe.languages import grammar_for

_LOCKED = re.compile(r"(?m)^    ([\w.-]+) \((\d[^-)]*)")
_GROUP = re.compile(r"\w+")


def tasks(files: Files) -> Iterator[Task]:
    for path in files.named("Gemfile"):
        folder = folder_of(path)
        yield Task("bundle install", Purpose.INSTALL, path)
        if (rails := f"{folder}config/application.rb") in files:
            yield Task("bin/rails server", Purpose.RUN, rails, folder=folder)
            yield Task("bin/rails db:migrate", Purpose.MIGRATE, rails, folder=folder)
            if (helper := f"{folder}test/test_helper.rb") in files:
                command = "bin/rails test"
                yield Task(command, Purpose.TEST, helper, check=command, folder=folder)
    for path in files.named(r"\.rspec"):
        yield usual_check("bundle exec rspec", Purpose.TEST, path)


def dependencies(files: Files) -> Iterator[Dependency]:
    for path in files.named("Gemfile"):
        locked = dict(_LOCKED.findall(files.text(f"{path}.lock")))
        for line, (name, *bounds), groups in _gems(files.text(path)):
            is_dev = bool(groups) and groups <= {"development", "test"}
            yield dependency(
                "Bundler", path, line, name, ", ".join(bounds), locked.get(name), is_dev
            )


def _gems(text: str) -> Iterator[tuple[int, list[str], set[str]]]:
    """The line of each `gem` call, its strings and its groups."""
    root = Parser(grammar_for("ruby", "").language).parse(text.encode()).root_node
    waiting: list[tuple[Node, set[str]]] = [(root, set())]
    while waiting:
        node, groups = waiting.pop()
        method, listed = (node.child_by_field_name(name) for name in ("method", "arguments"))
        arguments = listed.named_children if listed else []
        if _text(method) == "group":
            groups = {word for each in arguments for word in _GROUP.findall(_text(each))}
        strings = [_text(each)[1:-1] for each in arguments if each.type == "string"]
        if _text(method) == "gem" and strings:
            options = [_GROUP.findall(_text(each)) for each in arguments if each.type == "pair"]
            own = {word for o in options if o[:1] in (["group"], ["groups"]) for word in o[1:]}
            yield node.start_point.row + 1, strings, (groups | own) - {"i"}  # of %i[…]
        waiting += [(child, groups) for child in reversed(node.named_children)]


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""

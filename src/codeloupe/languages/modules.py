"""What a language's `modules.py` declares: how its imports name files. Paths are POSIX paths."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from posixpath import commonprefix, dirname, join, normpath
from typing import ClassVar, NamedTuple

from codeloupe.languages.facts import FileFacts, Op


class Module(NamedTuple):
    """What an import names: a file of the source, or a folder that is a package."""

    path: str
    is_folder: bool = False


class Script(NamedTuple):
    """A command that a manifest installs, and the code that it runs."""

    name: str
    manifest: str
    line: int
    module: Module
    qualified: str = ""
    """The function in the module; empty if the module itself is run."""


class ModuleFinder(ABC):
    """Finds the modules of one family of languages in one source."""

    manifest_name: ClassVar[re.Pattern[str]]
    """Matches the whole name of each build file that the finder reads, such as `go.mod`."""

    @abstractmethod
    def __init__(self, files: Mapping[str, FileFacts], manifests: Mapping[str, str]) -> None:
        """The facts of the family's files and the text of its manifests, in order of path."""

    @abstractmethod
    def find(self, importer: str, specifier: str) -> Module | None:
        """What the text of an `Op.IMPORT` means in a file; None if it is outside the source."""

    def submodule(self, module: Module, name: str) -> Module | None:
        """A module that is a member of another without being imported there."""
        return None

    def global_module(self, name: str) -> Module | None:
        """A module that every file can name without importing it."""
        return None

    def scripts(self) -> Iterable[Script]:
        return ()

    def public_files(self) -> Iterable[str]:
        """The files that users of the source import. What they export are entry points."""
        return ()


def read_manifests(manifests: Mapping[str, str], read: Callable[[str, str], None]) -> None:
    """Call `read(path, text)` for each manifest, and pass over those that are broken."""
    for path, text in manifests.items():
        # Without the manifest, the conventions of its language still apply.
        with suppress(ValueError, RecursionError):
            read(path, text)


def table_at(data: object, *keys: str) -> dict[str, object]:
    """The table under a path of keys in JSON or TOML data; empty if there is none."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def strings_in(data: object) -> Iterator[str]:
    """Every string value in JSON or TOML data, in order."""
    pending = [data]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)


def line_of(written: str, text: str) -> int:
    """The first line of `text` that holds `written`, or else 1."""
    return text.count("\n", 0, max(text.find(written), 0)) + 1


def specifiers(facts: FileFacts) -> Iterator[str]:
    """What a file imports, as its dialect wrote it."""
    return (text for op, text, _ in facts.expressions if op == Op.IMPORT)


def within(folder: str, relative: str) -> str:
    """A relative path joined to a folder. The source's root is the empty string."""
    path = normpath(join(folder, relative))
    return "" if path == "." else path


def folders_above(path: str) -> Iterator[str]:
    """From the path's own folder up to the source's root."""
    while path:
        path = dirname(path)
        yield path


def closest(paths: list[str], to: str) -> list[str]:
    """The paths that share the most leading folders with another."""
    shared = [commonprefix([path, to]).count("/") for path in paths]
    most = max(shared)
    return [path for path, count in zip(paths, shared, strict=True) if count == most]

"""A source's files, found by name and parsed once."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from posixpath import basename
from typing import Any

from codeloupe.inventory.formats import tree
from codeloupe.inventory.formats.tree import MalformedError, Node
from codeloupe.inventory.model import Gap, Kind

_XML = (".xml", "proj", ".props", ".config")


def folder_of(path: str) -> str:
    """With its slash, or empty at the top."""
    return path[: path.rfind("/") + 1]


def folders_above(path: str) -> list[str]:
    """A file's own folder, and each one above it up to the top."""
    return [*(path[: slash.end()] for slash in reversed(list(re.finditer("/", path)))), ""]


class Files:
    """A file that does not parse reads as empty, and is reported by `gaps`."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._names = {path: basename(path) for path in texts}
        self._documents: dict[str, list[Node]] = {}
        self._json: dict[str, Any] = {}
        self._malformed: list[str] = []

    def __contains__(self, path: str) -> bool:
        return path in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def text(self, path: str) -> str:
        return self._texts[path] if path in self else ""

    def named(self, pattern: str) -> list[str]:
        """The paths whose last part matches a regular expression."""
        matches = re.compile(pattern).fullmatch
        return sorted(path for path, name in self._names.items() if matches(name))

    def nearest(self, path: str, *names: str) -> str:
        """The closest file of one of the names, beside `path` or above it. Empty if none."""
        candidates = (folder + name for folder in folders_above(path) for name in names)
        return next((candidate for candidate in candidates if candidate in self), "")

    def tree(self, path: str) -> Node:
        return next(iter(self.documents(path)), Node())

    def documents(self, path: str) -> list[Node]:
        if path in self and path not in self._documents:
            self._documents[path] = self._parsed(path, lambda text: _documents(path, text)) or []
        return self._documents.get(path, [])

    def json_value(self, path: str, *keys: str) -> Any:
        """A value in a large generated file, whose lines do not matter. None if it is absent."""
        if path in self and path not in self._json:
            self._json[path] = self._parsed(path, _lenient_json)
        value = self._json.get(path)
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def gaps(self, *kinds: Kind) -> Iterator[Gap]:
        for path in self._malformed:
            yield from (Gap(kind=k, reason="This file does not parse.", path=path) for k in kinds)

    def _parsed(self, path: str, parse: Callable[[str], Any]) -> Any:
        try:
            return parse(self.text(path))
        except (MalformedError, json.JSONDecodeError, RecursionError):
            self._malformed.append(path)
            return None


def _documents(path: str, text: str) -> list[Node]:
    if path.endswith((".yml", ".yaml")):
        return tree.yaml_documents(text)
    if path.endswith(_XML):
        return [tree.xml_tree(text)]
    return [tree.json_tree(text) if path.endswith((".json", ".jsonc")) else tree.toml_tree(text)]


def _lenient_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError:  # bun writes a comma after the last item
        return json.loads(re.sub(r",(?=\n\s*[}\]])", "", text))

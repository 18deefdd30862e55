"""Matches a path in a request, a stack trace, a URL or an import to the source's files."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from codeloupe.planning.locating.codebase import Codebase
from codeloupe.planning.locating.model import Clue

# What follows one of these is the name of an installed package, or of the runtime's own library.
_INSTALLED = re.compile(
    r".*(?:(?:site|dist)-packages|node_modules(?:/@[^/]+)?|/gems|registry/src/[^/]+"
    r"|(?:pkg/mod(?=/.*@)|vendor)(?:/[^/@]+\.[^/@]+)?(?:/[^/@]+)?|/python\d\.\d+|/rustc"
    r"|/(?:lib/|local/)go[^/]*/src|^/node:\w+)/(?P<package>[^/]+)"
)
_VERSION = re.compile(r"@.*|-\d.*|\.\w+$")
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "composer.json", "go.mod")
_PACKAGE_NAME = re.compile(
    r"""^[ \t{]*(?:"?name"?\s*[:=]\s*["']|module\s+)([\w@./-]+)""", re.MULTILINE
)
_STANDS_FOR_FOLDER = ("__init__", "index", "mod")
_SCRIPTS = {"js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"}

_PATH = re.compile(
    r"(?<![\w.@~%/\\-])(?P<path>[\w.@~%/\\-]{1,300}\.[A-Za-z]\w{0,9}(?![\w/])"
    r"|(?:Dockerfile|Makefile|README|CHANGELOG)\b)(?:(?:#L|:|,? line )(?P<line>\d{1,9}))?"
)
_MOST_PATHS = 200
_MOST_NAMESAKES = 8


class Paths:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._by_module = code.derived("modules", self._modules)
        self._own_names = code.derived("own names", self._package_names)

    def meant_by(self, written: str, function: str = "") -> list[int]:
        """The files that a path most probably is. A frame's `function` settles doubts."""
        parts = _parts(written)
        installed = _INSTALLED.match("/" + "/".join(parts))
        defining = set(self._code.files_defining(function)) if function else set()
        fits: dict[int, tuple[int, bool, bool]] = {}
        for file in self._by_module.get(_stem(parts[-1]), ()) if parts else ():
            own = self._code.files[file].path.split("/")
            is_foreign = installed and not self._is_own(installed["package"], own)
            if is_foreign or not _is_same_file(parts[-1], own[-1]):
                continue
            shared = _shared_ending(parts[:-1], own[:-1]) + 1
            if file in defining or self._is_enough(parts, own, shared):
                fits[file] = (shared, file in defining, shared == len(own) > 1)
        best = max(fits.values(), default=None)
        return self._code.implementation_among(file for file in fits if fits[file] == best)

    def of_module(self, names: Sequence[str]) -> list[int]:
        """The files of a dotted name such as `shop.billing.tax`."""
        return self._code.implementation_among(
            file
            for file in self._by_module.get(names[-1], ())
            if self._code.files[file].symbols
            and _shared_ending(names, self._qualified(file)) == len(names)
        )

    def closeness(self, names: Sequence[str], file: int) -> int:
        """How many parts of a dotted name are folders of a file, or its name."""
        return len(set(names) & set(self._qualified(file)))

    def _is_enough(self, written: Sequence[str], own: Sequence[str], shared: int) -> bool:
        """Whether two paths with the same ending are one file. Everyone has a `utils.py`."""
        if shared == len(written) or shared > 2:
            return True
        is_whole = shared >= len(own) - (own[0] in ("src", "lib"))
        is_our_root = _plain(written[-shared - 1]) in self._own_names or "blob" in written
        return is_whole and (shared > 1 or is_our_root)

    def _qualified(self, file: int) -> list[str]:
        return _module(self._code.files[file].path.split("/"))

    def _is_own(self, package: str, path: Sequence[str]) -> bool:
        name = _plain(package)
        return name in self._own_names or name in map(_plain, path[:2])

    def _modules(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number, file in enumerate(self._code.files):
            for name in {self._qualified(number)[-1], _stem(file.path.rpartition("/")[2])}:
                found.setdefault(name, []).append(number)
        return found

    def _package_names(self) -> frozenset[str]:
        generation = self._code.generation
        names = [generation.source]
        for file in self._code.files:
            is_manifest = file.path.rpartition("/")[2] in _MANIFESTS
            if is_manifest and (found := _PACKAGE_NAME.search(generation.text(file))):
                names.append(re.sub(r"/v\d+$", "", found[1]).rpartition("/")[2])
        return frozenset(map(_plain, names))


def path_clues(text: str, code: Codebase, paths: Paths) -> Iterator[Clue]:
    """Files that a text names or links to."""
    for written, line in list(dict.fromkeys(_PATH.findall(text)))[:_MOST_PATHS]:
        files = paths.meant_by(unquote(written))
        for file in files if len(files) <= _MOST_NAMESAKES else ():
            symbol = code.symbol_at(file, int(line)) if line else None
            where = f" at line {line}" if line else ""
            yield Clue(file, 1 / len(files), f"the request names this file{where}", symbol, written)


def _parts(written: str) -> list[str]:
    return [part for part in re.split(r"[/\\]+", written) if part not in ("", ".", "..")]


def _stem(name: str) -> str:
    return name.rsplit(".", 1)[0]


def _module(parts: Sequence[str]) -> list[str]:
    name = _stem(parts[-1])
    return list(parts[:-1]) if name in _STANDS_FOR_FOLDER and parts[1:] else [*parts[:-1], name]


def _is_same_file(written: str, own: str) -> bool:
    """A frame may name the JavaScript that a TypeScript file was compiled to."""
    (name, _, ending), (own_name, _, own_ending) = written.rpartition("."), own.rpartition(".")
    return written in (own, own_name) or (
        name == own_name and ending[-2:] == "js" and own_ending in _SCRIPTS
    )


def _shared_ending(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = zip(reversed(first), reversed(second), strict=False)
    return next((at for at, (a, b) in enumerate(pairs) if a != b), min(len(first), len(second)))


def _plain(package: str) -> str:
    return _VERSION.sub("", package).casefold().replace("-", "_").strip("_")

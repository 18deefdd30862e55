"""Code that no framework has read, and that may therefore hold more items."""

from collections import defaultdict
from collections.abc import Iterator

from codeloupe.inventory.assembly.places import context_of
from codeloupe.inventory.code.project import Project
from codeloupe.inventory.findings import Framework
from codeloupe.inventory.model import Context, Gap, Kind
from codeloupe.languages.dialect import words
from codeloupe.reading.filetypes import file_type

_KINDS = (Kind.ENDPOINT, Kind.REQUEST, Kind.TABLE, Kind.VARIABLE)
_WITHOUT_FRAMEWORKS = words(
    "c clojure cobol cpp dart elixir elm erlang fsharp groovy haskell julia lisp lua nim "
    "objective-c ocaml pascal perl r scala swift vb zig"
)
_LEAST_SHARE = 0.1
"""A language with a smaller share of the files is taken to be a tool's or an extension's."""


def read(project: Project) -> Iterator[Gap]:
    for file in project.links.incomplete:
        if file.names is None:
            yield from _gaps("This file could not be parsed.", file.path)
    by_language = defaultdict(list)
    for path in project.texts:
        kind = file_type(path)
        is_code = kind.is_parsed or kind.name in _WITHOUT_FRAMEWORKS
        is_build_file = path.endswith(".gradle")
        if is_code and not is_build_file and context_of(path) is Context.APPLICATION:
            by_language[kind.name].append(path)
    total = sum(map(len, by_language.values()))
    for language, paths in by_language.items():
        if language in _WITHOUT_FRAMEWORKS and len(paths) >= _LEAST_SHARE * total:
            yield from _gaps(f"The inventory knows no framework of {language}.", min(paths))


def _gaps(reason: str, path: str) -> Iterator[Gap]:
    return (Gap(kind=kind, reason=reason, path=path) for kind in _KINDS)


FRAMEWORK = Framework("the files", _KINDS, read)

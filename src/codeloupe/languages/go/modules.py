"""Go's imports, which name a folder below the module path in go.mod."""

import re
from collections.abc import Mapping
from posixpath import dirname

from codeloupe.languages.facts import FileFacts
from codeloupe.languages.modules import (
    Module,
    ModuleFinder,
    within,
)

_MODULE_PATH = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)


class GoFinder(ModuleFinder):
    manifest_name = re.compile(r"go\.mod")

    def __init__(self, files: Mapping[str, FileFacts], manifests: Mapping[str, str]) -> None:
        self._folders = {folder: Module(folder, is_folder=True) for folder in map(dirname, files)}
        modules = {
            found[1]: dirname(path)
            for path, text in manifests.items()
            if (found := _MODULE_PATH.search(text))
        }
        self._modules = sorted(modules.items(), key=lambda item: -len(item[0]))

    def find(self, importer: str, specifier: str) -> Module | None:
        for name, folder in self._modules:
            if (specifier + "/").startswith(name + "/"):
                return self._folders.get(within(folder, "." + specifier[len(name) :]))
        if self._modules:
            return self._folders.get(f"vendor/{specifier}")
        # With no go.mod, the path must end in a folder of the source.
        names = specifier.split("/")
        tails = ("/".join(names[skipped:]) for skipped in range(len(names) == 1, len(names)))
        return next(filter(None, map(self._folders.get, tails)), None)

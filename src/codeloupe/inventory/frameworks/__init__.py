"""The frameworks. docs/extending.md says how to add one.

Every module here, or in a folder here, that has a `FRAMEWORK` is one. A folder whose `__init__.py`
has `LANGUAGES` is imported only for a source with code in one of them.
"""

from collections.abc import Collection, Iterator
from importlib import import_module
from pkgutil import iter_modules

from codeloupe.inventory.findings import Framework


def frameworks_for(languages: Collection[str], package: str = __name__) -> Iterator[Framework]:
    for found in iter_modules(import_module(package).__path__, f"{package}."):
        module = import_module(found.name)
        if hasattr(module, "FRAMEWORK"):
            yield module.FRAMEWORK
        wanted = getattr(module, "LANGUAGES", None)
        if found.ispkg and (wanted is None or any(name in languages for name in wanted)):
            yield from frameworks_for(languages, found.name)

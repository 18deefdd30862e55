"""What a file is for, judged by its path. This only orders results; it hides nothing."""

import re
from enum import StrEnum

from codeloupe.reading.filetypes import Category, file_type


class Role(StrEnum):
    CODE = "code"
    TEST = "test"
    EXAMPLE = "example"
    COPY = "copy"
    """Built, vendored or superseded code."""
    CONFIG = "config"
    DOCS = "docs"
    HISTORY = "history"
    DOCUMENT = "document"
    DATA = "data"


def _folders(names: str) -> str:
    return rf"(?:^|/)(?i:{names})/"


_TEST = re.compile(
    _folders(r"(?:[\w.]+[-_.])?tests?|__tests__|__mocks__|testdata|fixtures|e2e|test[-_]\w+")
    + r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$"
    + r"|(?:[._-](?:test|spec)s?|[a-z\d](?:Tests?|Spec))\.\w+$"
)
_EXAMPLE = re.compile(_folders(r"_?examples?|samples?|demos?|bench(?:es|marks?)?|docs?(?:_src)?"))
_COPY = re.compile(
    _folders(r"dist|_?vendor(?:ed)?|third[-_]?party|legacy|deprecated|_?compat|generated")
    + r"|\.d\.[cm]?ts$|_pb2\.py$|\.pb\.go$"
)
_PACKAGE_ROOT = re.compile(r"(?:^|/)src/(?:main|test)/(?:java|kotlin|scala)/")
_HISTORY = re.compile(
    _folders(r"releases?|release[-_]notes|changelogs?")
    + r"|(?:^|/)(?i:change(?:s|log)|history|news|licen[sc]e|copying|authors)[^/]*$"
)
_CONFIG_TYPES = frozenset({"toml", "yaml", "ini", "properties", "text", "dockerfile", "makefile"})


def role(path: str) -> Role:
    kind = file_type(path)
    if kind.category is Category.DATA:
        return Role.DATA
    if kind.category is Category.DOCUMENT:
        return Role.DOCUMENT
    if kind.category is Category.PROSE and _HISTORY.search(path):
        return Role.HISTORY
    if kind.category is Category.PROSE:
        return Role.TEST if _TEST.search(path.rpartition("/")[0] + "/") else Role.DOCS
    if package := _PACKAGE_ROOT.search(path):  # below it, folders are names like com/example
        path = path[: package.end()] + path.rpartition("/")[2]
    for pattern, found in ((_TEST, Role.TEST), (_EXAMPLE, Role.EXAMPLE), (_COPY, Role.COPY)):
        if pattern.search(path):
            return found
    return Role.CONFIG if kind.name in _CONFIG_TYPES else Role.CODE

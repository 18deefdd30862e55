"""Which files are the system, and why each of the others is not."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from codeloupe.architecture.model import Deprioritised
from codeloupe.errors import CodeloupeError
from codeloupe.reading.filetypes import Category, file_type
from codeloupe.search.roles import Role, roles
from codeloupe.toolbox.graphs import SourceGraph

TESTS, EXAMPLES, _TOOLING, _ASSET = "tests", "examples", "build tooling", "templates and styles"
DOCUMENTATION = "documentation"
_REASONS = {
    Role.TEST: TESTS,
    Role.EXAMPLE: EXAMPLES,
    Role.COPY: "generated, vendored or superseded",
    Role.CONFIG: "configuration",
    Role.DOCS: DOCUMENTATION,
    Role.HISTORY: DOCUMENTATION,
    Role.DOCUMENT: DOCUMENTATION,
    Role.DATA: "data",
}
_ASSET_TYPES = frozenset({"html", "css", "scss", "less", "jinja", "sql", "graphql", "protobuf"})
_STATIC = re.compile(r"/(?:static|assets|wwwroot)/")
_TOOLS = re.compile(
    r"^(?:scripts?|tools|hack|ci|extras|debian|build)/|(?:^|/)\.[^/]+(?:/|$)"
    r"|(?:^|/)(?:setup\.py|noxfile\.py|build\.rs|(?i:gruntfile|gulpfile)\.\w+|CMakeLists\.txt"
    r"|autoload\.php|Gemfile|Rakefile|gradlew|mvnw|[^/]+\.(?:(?:config|conf)\.[cm]?[jt]s|gradle(?:\.kts)?|gemspec))$"
)
_GENERATED = re.compile(
    r"^\W+(?:code generated .* do not edit|@generated|(?:this file (?:is|was) )?"
    r"(?:auto-?|automatically )generated (?:by|from|file))",
    re.IGNORECASE | re.MULTILINE,
)
_SHIPPED_TEST_TOOLS = re.compile(r"^(.+/test/)(?!test_)[^/]+$")
_USERS_OF_TEST_TOOLS = 10


@dataclass(frozen=True)
class Triage:
    texts: dict[str, str]
    """The code that the map is drawn from, by path."""
    assets: tuple[str, ...]
    """Templates, styles and schemas, which go with the code around them."""
    left_out: tuple[Deprioritised, ...]


def triage(graph: SourceGraph) -> Triage:
    generation = graph.generation
    paths = [file.path for file in generation.files]
    reasons = dict(zip(paths, map(_reason, paths, roles(paths)), strict=True))
    reasons |= dict.fromkeys(_shipped_test_tools(graph, reasons), "")
    # A folder of scripts, of examples or of tests is a system too, if it is all there is.
    for wanted in ("", _TOOLING, EXAMPLES, _REASONS[Role.COPY], TESTS, _ASSET):
        code = [path for path in paths if reasons[path] == wanted and _is_code(path)]
        texts = {path: generation.text(generation.file(path)) for path in code}
        if any(text.strip() for text in texts.values()):
            break
    else:
        raise CodeloupeError(
            f"{generation.source} has no source code to map. Choose a source with code, or ask "
            "about its documents in Ask."
        )
    generated = [path for path, text in texts.items() if _GENERATED.search(text[:600])]
    for path in generated if len(generated) < len(texts) else ():
        reasons[path] = "generated"
        del texts[path]
    others = [path for path in paths if path not in texts]
    return Triage(
        texts,
        tuple(path for path in others if reasons[path] == _ASSET),
        tuple(Deprioritised(p, reasons[p] or "empty") for p in others if reasons[p] != _ASSET),
    )


def _is_code(path: str) -> bool:
    return file_type(path).category is Category.CODE


def _reason(path: str, role: Role) -> str:
    if role is Role.EXAMPLE and re.match(r"docs?/", path):
        return _REASONS[Role.DOCS]
    if role is not Role.CODE:
        return _REASONS[role]
    if _TOOLS.search(path):
        return _TOOLING
    return _ASSET if file_type(path).name in _ASSET_TYPES or _STATIC.search(path) else ""


def _shipped_test_tools(graph: SourceGraph, reasons: dict[str, str]) -> Iterator[str]:
    """A package's `test` folder is part of the product when tests elsewhere are built on it."""
    folders = {path: found[1] for path in reasons if (found := _SHIPPED_TEST_TOOLS.match(path))}
    users = {
        (folders[link.target], link.path)
        for link in graph.calls.links.imports
        if link.target in folders and not link.path.startswith(folders[link.target])
    }
    counts = Counter(folder for folder, _ in users)
    for path, folder in folders.items():
        if counts[folder] >= _USERS_OF_TEST_TOOLS and _is_code(path):
            yield path

"""Where an item is, and whether that makes it the application's own."""

import re
from functools import lru_cache
from typing import TypedDict

from codeloupe.inventory.code.nodes import Code
from codeloupe.inventory.findings import Where
from codeloupe.inventory.model import Context, Use
from codeloupe.reading.test_paths import is_test_path

# Among code, a folder such as `deployments` or `scripts` may be a part of the application.
_NOT_AMONG_CODE = r"^(?!(?:src|app|lib|static|public|assets|js|www|wwwroot|pages|routes|api)/)"
_DEPLOYMENT = re.compile(
    r"(?i)(?:^|/)\.(?:github|gitlab|circleci|devcontainer|ci|copier)/"
    rf"|{_NOT_AMONG_CODE}(?:[^/]+/)?(?:scripts?|ci)/|^hooks/.*\.py$|^setup\.py$"
    r"|^(?:deploy(?:ments?)?|k8s|kubernetes|helm)/"
    r"|/(?:deploy(?:ments?)?|k8s|kubernetes|helm)/.*\.(?:ya?ml|json|tf|tpl|conf|env)$"
    r"|(?:^|/)(?:(?:docker-)?compose[\w.-]*\.ya?ml|[\w.-]*dockerfile[\w.-]*|\.gitlab-ci\.yml"
    r"|jenkinsfile|makefile|procfile|vagrantfile|noxfile\.py|fabfile\.py|[^/]*\.sh"
    r"|(?:vite|webpack|rollup|babel|eslint|postcss|tailwind|openapi-ts)\.config\.\w+)$"
)
_EXAMPLE = re.compile(rf"(?i){_NOT_AMONG_CODE}(?:[^/]+/)?(?:_?examples|docs_src)/|^_?example/")
_TEST_TOOL = re.compile(
    r"(?:^|/)(?:cypress/|(?:playwright|jest|vitest|cypress|karma)\.conf(?:ig)?\.\w+$)"
)


class PlaceFields(TypedDict):
    source: str
    path: str
    start_line: int
    end_line: int


@lru_cache(maxsize=16384)
def context_of(path: str) -> Context:
    if is_test_path(path) or _TEST_TOOL.search(path):
        return Context.TEST
    return Context.DEPLOYMENT if _DEPLOYMENT.search(path) else Context.APPLICATION


def is_example(path: str) -> bool:
    return _EXAMPLE.search(path) is not None


def place(at: Where) -> PlaceFields:
    """The source is named when the inventory is loaded."""
    if not isinstance(at, Code):
        return PlaceFields(source="", path=at.path, start_line=at.line, end_line=at.line)
    start = at.line if at.is_call else at.start_line
    return PlaceFields(source="", path=at.path, start_line=start, end_line=at.end_line)


def use(at: Where) -> Use:
    return at.use if isinstance(at, Code) else at


def in_order(uses: list[Use]) -> tuple[Use, ...]:
    return tuple(sorted(set(uses), key=lambda each: (each.path, each.line, each.symbol)))

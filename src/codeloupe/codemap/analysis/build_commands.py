"""How to build, run and test a project, as its README, manifests and CI files say."""

import re
import shlex
from collections.abc import Iterator

from codeloupe.codemap.analysis.code_index import CodeIndex, folder_of
from codeloupe.codemap.model import Command, Purpose
from codeloupe.graph.model import EntryKind

_MOST_FOR_A_PURPOSE = 4
_LONGEST = 160
_TOOL = re.compile(
    r"(?:[A-Z_]+=\S+ )*(?:\./[\w./-]+|python[\d.]*|pip3?|pipx|uvx?|poetry|pdm|hatch|tox|nox|pytest"
    r"|npm|npx|pnpm|yarn|bun|deno|node|cargo|go|make|just|cmake|ctest|mvn|gradle|sbt|dotnet|docker"
    r"|docker-compose|composer|php|bundle|rake|rails|mix|swift|uvicorn|gunicorn|streamlit)(?: |$)"
)
_PURPOSES = (
    # Installing a package by its name fetches a tool or a release, and builds nothing here.
    (None, re.compile(r"\binstall (?:-[gUq] |--(?:user|upgrade|global|save\S*) )*[\w@]")),
    (Purpose.BUILD, re.compile(r"\b(?:install|sync|npm ci)\b")),
    (
        Purpose.TEST,
        re.compile(r"\b(?:(?:run)?tests?|pytest|tox|nox|ctest|rspec|phpunit|jest|vitest)\b"),
    ),
    (Purpose.BUILD, re.compile(r"\b(?:build|compile|package|cmake)\b|^make(?: all)?$")),
    (None, re.compile(r"\b(?:lint|fmt|format|mypy|ruff|clippy|publish|release|docs?|venv)\b| -c ")),
    (Purpose.RUN, re.compile(r"\b(?:run|serve|start|dev|up|uvicorn|gunicorn|node|python[\d.]*)\b")),
)
_GUIDES = ("CONTRIBUTING.md", "CONTRIBUTING.rst", "tests/README.md", "tests/README.rst")
_CI = re.compile(r"\.github/workflows/.+\.ya?ml|\.(?:gitlab-ci|travis)\.yml|\.circleci/.+|\.ci/.+")
_SCRIPT = re.compile(r"^(?:python[\d.]*|node) (?:\./)?([\w/-]+\.(?:py|[cm]?js))\b")
_PROMPT = re.compile(r"\s*(?:[$>] |- )?(?:run: |script: )?")
# A manifest's name, the line that shows the tool is in use, and the tool's usual command.
_IMPLIED = (
    ("pyproject.toml", r"\[(?:build-system|project)\]", Purpose.BUILD, "pip install ."),
    ("setup.py", r"setup\(", Purpose.BUILD, "pip install ."),
    ("pyproject.toml", r"\[tool\.pytest", Purpose.TEST, "pytest"),
    ("setup.cfg", r"\[tool:pytest", Purpose.TEST, "pytest"),
    ("pytest.ini", r"\[pytest", Purpose.TEST, "pytest"),
    ("pyproject.toml", r"\[tool\.tox", Purpose.TEST, "tox"),
    ("tox.ini", r"\[tox", Purpose.TEST, "tox"),
    ("Cargo.toml", r"\[(?:package|workspace)\]", Purpose.BUILD, "cargo build"),
    ("Cargo.toml", r"\[(?:package|workspace)\]", Purpose.TEST, "cargo test"),
    ("go.mod", r"module ", Purpose.BUILD, "go build ./..."),
    ("go.mod", r"module ", Purpose.TEST, "go test ./..."),
    ("pom.xml", r"<project", Purpose.BUILD, "mvn package"),
    ("pom.xml", r"<project", Purpose.TEST, "mvn test"),
    ("build.gradle", r"plugin", Purpose.BUILD, "gradle build"),
    ("build.gradle.kts", r"plugin", Purpose.BUILD, "gradle build"),
    ("CMakeLists.txt", r"project\s*\(", Purpose.BUILD, "cmake -B build && cmake --build build"),
    ("composer.json", r'"require"', Purpose.BUILD, "composer install"),
)
_RUNNERS = (
    ("package.json", r'"scripts"\s*:\s*\{(?:"(?:[^"\\]|\\.)*"|[^"}])*?"', "npm run"),
    ("Makefile", "(?m)^", "make"),
)
_TASKS = {"build": Purpose.BUILD, "all": Purpose.BUILD, "test": Purpose.TEST} | dict.fromkeys(
    ("run", "start", "dev", "serve"), Purpose.RUN
)


def commands(index: CodeIndex) -> tuple[Command, ...]:
    found: dict[str, Command] = {}
    for command in (*_documented(index), *_declared(index), *_in_ci(index)):
        text = command.command.replace("npm run ", "npm ")
        is_covered = command.implied and text.partition(" && ")[2] in found  # by the workspace
        if not is_covered and not any(known.endswith(text) for known in found):
            found[text] = command
    return tuple(
        command
        for purpose in Purpose
        for command in [c for c in found.values() if c.purpose is purpose][:_MOST_FOR_A_PURPOSE]
    )


def _documented(index: CodeIndex) -> Iterator[Command]:
    guides = (index.readmes.get(index.root), *(index.root + name for name in _GUIDES))
    for path in (path for path in guides if path and path in index.paths):
        fenced = False
        for number, line in enumerate(index.lines(path), 1):
            fenced ^= line.lstrip().startswith("```")
            if fenced or line.startswith(("    ", "\t", "$ ")):
                yield from _written(index, path, number)


def _in_ci(index: CodeIndex) -> Iterator[Command]:
    for path in sorted(p for p in index.paths if _CI.fullmatch(p.removeprefix(index.root))):
        for number in range(1, len(index.lines(path)) + 1):
            yield from (c for c in _written(index, path, number) if c.purpose is not Purpose.RUN)


def _written(index: CodeIndex, path: str, number: int) -> Iterator[Command]:
    text = _PROMPT.sub("", index.lines(path)[number - 1], count=1).partition(" #")[0].strip()
    if _TOOL.match(text) and len(text) <= _LONGEST and "${{" not in text and text[-1] not in "\\{":
        purpose = next((purpose for purpose, words in _PURPOSES if words.search(text)), None)
        script = _SCRIPT.search(text)  # it may be one that a tutorial has the reader write
        if purpose and (not script or any(p.endswith(script[1]) for p in index.paths)):
            within = "cd tests && " if path.startswith(f"{index.root}tests/") else ""
            yield Command(purpose, within + text, index.excerpt(path, number))


def _declared(index: CodeIndex) -> Iterator[Command]:
    for entry in index.entries:
        if entry.kind is EntryKind.SCRIPT:
            yield Command(Purpose.RUN, entry.label, index.excerpt(entry.path, entry.line))
    for folder in dict.fromkeys([index.root, *map(folder_of, index.manifests)]):
        inner = folder.removeprefix(index.root).rstrip("/")
        within = f"cd {shlex.quote(inner)} && " if inner else ""
        for name, pattern, purpose, command in _IMPLIED:
            if number := _line_with(index, folder + name, pattern):
                yield Command(purpose, within + command, index.excerpt(folder + name, number), True)
        for task, purpose in _TASKS.items():
            for name, before, runner in _RUNNERS:
                if number := _line_with(index, folder + name, rf'{before}{task}"?\s*:'):
                    place = index.excerpt(folder + name, number)
                    yield Command(purpose, f"{within}{runner} {task}", place)


def _line_with(index: CodeIndex, path: str, pattern: str) -> int | None:
    if path in index.paths and (found := re.search(pattern, text := index.text(path))):
        return text.count("\n", 0, found.end()) + 1
    return None

import subprocess
import sys

import pytest

from codeloupe.errors import UnreadableError
from codeloupe.evidence import Unit
from codeloupe.languages import LANGUAGES, file_patterns
from codeloupe.reading import filetypes
from codeloupe.reading.documents import FORMATS
from codeloupe.reading.filetypes import Category, file_type, type_key
from codeloupe.reading.model import ReadOptions


@pytest.mark.parametrize(
    ("path", "name", "category"),
    [
        ("src/App.PY", "python", Category.CODE),
        ("types/index.d.ts", "typescript", Category.CODE),
        ("docker/Dockerfile.dev", "dockerfile", Category.CODE),
        ("dockerfile.py", "python", Category.CODE),
        ("CMakeLists.txt", "cmake", Category.CODE),
        ("ci.yaml", "yaml", Category.CODE),
        ("README", "text", Category.PROSE),
        ("README.md", "markdown", Category.PROSE),
        ("license.go", "go", Category.CODE),
        ("Résumé final.PDF", "pdf", Category.DOCUMENT),
        ("macros.xlsm", "xlsx", Category.DOCUMENT),
        ("rows.tsv", "csv", Category.DOCUMENT),
        ("locale/de.po", "gettext", Category.DATA),
        ("pnpm-lock.yaml", "yaml", Category.DATA),
        ("Gemfile.lock", "text", Category.DATA),
    ],
)
def test_the_name_decides_the_type(path: str, name: str, category: Category) -> None:
    kind = file_type(path)
    assert (kind.name, kind.category, kind.known) == (name, category, True)


@pytest.mark.parametrize("path", ["photo.xyz", "bin/run", "py", "package.py/data", ""])
def test_other_names_are_text_only_by_default(path: str) -> None:
    kind = file_type(path)
    assert (kind.name, kind.category, kind.known) == ("text", Category.PROSE, False)


@pytest.mark.parametrize(
    ("path", "first_line", "name"),
    [
        ("bin/report", "#!/usr/bin/env python3", "python"),
        ("install", "#! /bin/sh -e", "bash"),
        ("report.cgi", "#!/usr/bin/python3.12", "python"),
        ("cli", "#!/usr/bin/env -S DEBUG=1 node --no-warnings", "javascript"),
        ("rules", "#!/usr/bin/make -f", "text"),
        ("notes.md", "#!/bin/sh", "markdown"),
    ],
)
def test_a_shebang_decides_where_the_name_does_not(path, first_line, name) -> None:
    kind = filetypes.type_of_content(path, f"{first_line}\n".encode())
    assert kind.name == name
    assert filetypes.type_in_key(path, f"digest:{type_key(kind)}") == kind


def test_each_type_has_the_unit_that_it_is_cited_by() -> None:
    names = ["a.go", "a.pdf", "a.docx", "a.pptx", "a.csv", "a.ipynb"]
    units = [Unit.LINES, Unit.PAGE, Unit.HEADING, Unit.SLIDE, Unit.SHEET, Unit.CELL]
    assert [file_type(name).unit for name in names] == units


def test_each_language_and_format_gets_the_files_that_it_names() -> None:
    claimed = file_patterns() | {name: document.files for name, document in FORMATS.items()}
    for name, patterns in claimed.items():
        for pattern in patterns.split():
            assert file_type(pattern.replace("*", "a")).name == name


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_has_a_reader_that_refuses_an_empty_file(name: str) -> None:
    with pytest.raises(UnreadableError):
        FORMATS[name].read(b"", ReadOptions())


def test_only_a_language_that_gains_a_grammar_gets_a_new_key(monkeypatch) -> None:
    before = type_key(file_type("a.cob"))
    monkeypatch.setattr(filetypes, "LANGUAGES", LANGUAGES | {"cobol"})
    assert type_key(file_type("a.cob")) != before
    assert type_key(file_type("a.py")) == "python:code:1"  # as in stored indexes


def test_importing_the_reader_loads_no_parser() -> None:
    script = "import sys, codeloupe.reading.reader; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"tree_sitter", "langchain_text_splitters", "pymupdf"} & set(loaded)

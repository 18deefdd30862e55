import subprocess
import sys

import pytest

from codeloupe.evidence import Unit
from codeloupe.reading.filetypes import Category, file_type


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


def test_each_type_has_the_unit_that_it_is_cited_by() -> None:
    names = ["a.go", "a.pdf", "a.docx", "a.pptx", "a.csv", "a.ipynb"]
    units = [Unit.LINES, Unit.PAGE, Unit.HEADING, Unit.SLIDE, Unit.SHEET, Unit.CELL]
    assert [file_type(name).unit for name in names] == units


def test_importing_the_reader_loads_no_parser() -> None:
    script = "import sys, codeloupe.reading.reader; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"tree_sitter", "langchain_text_splitters", "pymupdf"} & set(loaded)

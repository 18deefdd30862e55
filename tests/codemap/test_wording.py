"""The map quotes only what is about the source, and quotes it unharmed."""

from types import SimpleNamespace

import pytest

from codeloupe.codemap.analysis.conventions import is_constructor
from codeloupe.codemap.analysis.doc_comments import first_sentence, introduction_of
from codeloupe.codemap.analysis.manifests import description_in
from codeloupe.evidence import Excerpt


@pytest.mark.parametrize(
    "code",
    ["os.Args[1:]", "grid[row][column]", "hooks[name](event)", "a * b * c", "*args, **kwargs",
     "[1, 2]", "[]byte", "List<B>", "__init__", "`[a](b) *c*`", "first_name and last_name"],
)  # fmt: skip
def test_code_in_a_comment_is_not_taken_for_markup(code):
    assert first_sentence(f"It reads {code} by default.") == f"It reads {code} by default."


@pytest.mark.parametrize(
    "marked", ["[Tide](t.md)", "[Tide][1]", "[Tide]", "**Tide**", "_**Tide**_", "<b>Tide</b>"]
)
def test_markup_is_removed(marked):
    assert first_sentence(f"It reads a {marked} table.") == "It reads a Tide table."


@pytest.mark.parametrize(
    ("path", "text", "description"),
    [
        ("pyproject.toml", '[project]\ndescription = ""\nrequires-python = ">=3.12"\n', ""),
        ("pyproject.toml", '[tool.tox.env.docs]\ndescription = "build the docs"\n', ""),
        ("pyproject.toml", '[tool.poetry]\ndescription = "Tide tables"\n', "Tide tables"),
        ("package.json", '{"config": {\n"description": "An option"}}', ""),
        ("package.json", '{"description": "The \\"tides\\""}', 'The "tides"'),
        ("package.json", "{broken", ""),
        ("pom.xml", "<project><a><description>A plug-in</description></a></project>", ""),
        ("pom.xml", '<project xmlns="m"><description>Tides</description></project>', "Tides"),
        ("setup.cfg", "[metadata]\ndescription = All 100%\nlicense = MIT\n", "All 100%"),
        ("setup.py", 'setup(\n    description="Tides",\n    name="t",\n)', "Tides"),
    ],
)
def test_a_manifest_gives_only_its_own_description(path, text, description):
    assert description_in(path, text) == description


@pytest.mark.parametrize(
    ("readme", "introduction"),
    [
        ("# Tides\n\nKeeps the tide tables.", "Keeps the tide tables."),
        ("# Tides\n\n> ### Keeps the tide tables\n", "Keeps the tide tables."),
        ("# Tides\n\n## About\n\nKeeps the tide tables.", "Keeps the tide tables."),
        ("# Tides\n\n- fast\n\n## How to use it\n\nPress the green button.", None),
        ("## Set-up\n\nPress the green button.", None),
        ("Tides\n=====\n\nSet-up\n------\n\nPress the green button.", None),
        ("# Tides\n\nThis project was bootstrapped with a kit.", None),
    ],
)
def test_instructions_and_a_generators_words_are_no_introduction(readme, introduction):
    index = SimpleNamespace(
        lines=lambda path: readme.split("\n"),
        excerpt=lambda path, first, last: Excerpt(
            source="s", path=path, start_line=first, end_line=last, text=""
        ),
    )
    found = introduction_of(index, "README.md")
    assert (found and found.text) == introduction


def test_only_in_rust_does_default_create_a_value():
    assert is_constructor("src/pool.rs::Pool.default")
    assert not is_constructor("json.py::Encoder.default")
    assert not is_constructor("views.rb::PostsController.new")

import random

import pytest

from codeloupe.languages import LANGUAGES
from codeloupe.reading.filetypes import file_type
from codeloupe.reading.syntax.definitions import MAX_SIGNATURE_LENGTH
from codeloupe.reading.syntax.trivia import MAX_DOC_LENGTH
from tests.reading.checks import read_part
from tests.reading.samples import SAMPLES


def test_every_language_has_a_sample() -> None:
    assert {file_type(path).name for path in SAMPLES} | {"cpp"} == LANGUAGES


@pytest.mark.parametrize("path", SAMPLES)
def test_definitions_are_found(path: str) -> None:
    found = read_part(path, SAMPLES[path].source).definitions
    described = [f"{it.kind} {it.qualified} {it.start_line}-{it.end_line}" for it in found]
    assert described == SAMPLES[path].definitions.split(", ")


@pytest.mark.parametrize("path", SAMPLES)
def test_a_definition_has_its_signature_and_documentation(path: str) -> None:
    (add,) = [it for it in read_part(path, SAMPLES[path].source).definitions if it.name == "add"]
    assert (add.signature, add.doc) == (SAMPLES[path].add_signature, "Adds an item.")


@pytest.mark.parametrize("path", SAMPLES)
def test_damaged_source_is_still_covered(path: str) -> None:
    chance = random.Random(path)
    source = SAMPLES[path].source * 8
    for _ in range(6):
        at = chance.randrange(len(source))
        damage = chance.choice(["", "{", "}", '"', "é漢", "/*", "\n" * 120, "x " * 900])
        source = source[:at] + damage + source[at + chance.randrange(30) :]
        assert read_part(path, source).text == source


@pytest.mark.parametrize(
    ("path", "source", "names"),
    [
        ("a.rs", "cfg_rt! {\n    use a::b;\n    impl A {\n        fn f() {}\n    }\n}\n", ["A.f"]),
        ("a.js", "export default supported && function send(config) {}", ["send"]),
        ("a.js", "run(fast ? function quick() {} : function slow() {})", ["quick", "slow"]),
    ],
)
def test_definitions_that_hang_on_a_condition_are_found(path, source, names) -> None:
    assert [it.qualified for it in read_part(path, source).definitions] == names


def test_definitions_around_a_syntax_error_are_found() -> None:
    part = read_part("a.py", "def before(): pass\n\nx = = 1\n\nclass After:\n    def m(s): pass\n")
    assert {"before", "After", "After.m"} <= {it.qualified for it in part.definitions}


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", 'def f():\n    """One\n    two.\n\n\n    Three.\n    """\n'),
        ("a.go", "package a\n// One\n// two.\n//\n// Three.\nfunc f() {}\n"),
        ("a.js", "/**\n * One\n * two.\n *\n * Three.\n */\nfunction f() {}\n"),
        ("a.rb", "# -----\n# One\n# two.\n#\n# Three.\ndef f; end\n"),
    ],
)
def test_documentation_keeps_its_paragraphs(path: str, source: str) -> None:
    assert read_part(path, source).definitions[0].doc == "One\ntwo.\n\nThree."


@pytest.mark.parametrize(
    "above", ["/** Licence. */\n\n", "// Section.\n\n", "run(); // About run.\n", "// a\nrun();\n"]
)
def test_other_comments_are_not_documentation(above: str) -> None:
    assert read_part("a.js", above + "function f() {}").definitions[0].doc == ""


def test_long_signatures_and_documentation_are_capped() -> None:
    (found,) = read_part("a.py", f'def f({"arg, " * 200}):\n    "{"word " * 200}"').definitions
    assert len(found.signature) <= MAX_SIGNATURE_LENGTH
    assert len(found.doc) <= MAX_DOC_LENGTH
    assert found.doc.endswith("word…")

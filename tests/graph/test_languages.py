"""Each example is a source of several files, and ends with all that must be found in it."""

from pathlib import Path

import pytest

from codeloupe.graph.model import MODULE_NAME, Links, decode_links, encode_links, symbol_id
from codeloupe.languages import LANGUAGES
from codeloupe.reading.filetypes import file_type
from tests.graph.support import EXAMPLES, files_in, link_files
from tests.reading.checks import read_part

each_example = pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)


def statements(links: Links) -> list[str]:
    """The links in the words of the examples."""
    calls = (*links.calls, *links.instantiations)
    return sorted(
        {
            *(f"{call.caller} -> {call.callee} ({call.how})" for call in calls),
            *(f"{edge.path} imports {edge.target}" for edge in links.imports),
            *(f"{edge.child} is a {edge.base}" for edge in links.inheritance),
            *(f"{entry.kind} {entry.label} enters {entry.symbol}" for entry in links.entry_points),
            *(f"{site.caller} leaves {site.name} unresolved" for site in links.unresolved),
            *(f"{file.path} is incomplete" for file in links.incomplete),
        }
    )


def read(example: Path) -> dict[str, str]:
    return files_in(example.read_text(encoding="utf-8"))


@each_example
def test_finds_exactly_the_expected_links(example: Path) -> None:
    files = read(example)
    assert statements(link_files(files)) == files["expected"].splitlines()


@each_example
def test_every_call_joins_symbols_and_can_be_cited(example: Path) -> None:
    files = read(example)
    symbols = set()
    for path, text in files.items():
        part = read_part(path, text)
        names = (MODULE_NAME, *(definition.qualified for definition in part.definitions))
        symbols |= {symbol_id(path, name) for name in names}
    for call in link_files(files).calls:
        assert {call.caller, call.callee} <= symbols
        assert call.name in files[call.path].split("\n")[call.line - 1]


@each_example
def test_links_do_not_depend_on_order_and_survive_encoding(example: Path) -> None:
    files = read(example)
    links = link_files(files)
    assert link_files(dict(reversed(files.items()))) == links
    assert repr(decode_links(encode_links(links))) == repr(links)


@each_example
def test_a_file_that_is_cut_short_anywhere_is_still_read(example: Path) -> None:
    files = read(example)
    pieces = {
        f"{end}/{path}": text[:end]
        for path, text in files.items()
        for end in range(0, len(text), 23)
    }
    assert {file.path for file in link_files(pieces).incomplete} <= set(pieces)


def test_every_language_has_an_example() -> None:
    assert {file_type(path).name for example in EXAMPLES for path in read(example)} >= LANGUAGES

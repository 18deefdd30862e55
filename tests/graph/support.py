"""Resolve a small source that is written as one text."""

import re
from pathlib import Path
from textwrap import dedent

from codeloupe.graph.extract import decode_facts, encode_facts, extract_facts, has_facts
from codeloupe.graph.model import Call, Links, qualified_name
from codeloupe.graph.resolve import evaluator_of, is_manifest, link_program

EXAMPLES = sorted(Path(__file__).with_name("examples").glob("*.txt"))


def files_in(text: str) -> dict[str, str]:
    """A line `=== path` begins each file."""
    _, *pieces = re.split(r"^=== (.+)\n", dedent(text), flags=re.MULTILINE)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def link_files(files: dict[str, str], failed: tuple[str, ...] = ()) -> Links:
    facts = {
        path: decode_facts(encode_facts(extract_facts(path, text)))
        for path, text in files.items()
        if has_facts(path, text)
    }
    manifests = {path: text for path, text in files.items() if is_manifest(path)}
    return link_program(evaluator_of(facts, manifests), failed)


def link(text: str) -> Links:
    return link_files(files_in(text))


def sure(links: Links) -> set[str]:
    return {_arrow(call) for call in links.calls if not call.possible}


def possible(links: Links) -> set[str]:
    return {f"{_arrow(call)} ({call.how})" for call in links.calls if call.possible}


def _arrow(call: Call) -> str:
    return f"{qualified_name(call.caller)} -> {qualified_name(call.callee)}"

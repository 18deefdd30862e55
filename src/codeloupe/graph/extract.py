"""The facts of one file. They depend only on its type and its text, so they can be cached."""

from codeloupe.graph.extraction.reader import read_facts
from codeloupe.graph.facts import FileFacts, decode_facts, encode_facts
from codeloupe.graph.gc_pause import collector_paused
from codeloupe.graph.languages import dialect_for
from codeloupe.reading.filetypes import file_type
from codeloupe.reading.languages import LANGUAGES, grammar_for

__all__ = ["FACTS_VERSION", "decode_facts", "encode_facts", "extract_facts", "has_facts"]

FACTS_VERSION = 2
"""Raise it whenever the same text gives other facts."""


def has_facts(path: str) -> bool:
    return file_type(path).name in LANGUAGES


@collector_paused()
def extract_facts(path: str, text: str) -> FileFacts:
    """`has_facts(path)` must hold. Lines in `text` end in a line feed only."""
    language = file_type(path).name
    grammar = grammar_for(language, text)
    if language == "c" and grammar is grammar_for("cpp", text):
        language = "cpp"
    return read_facts(text, language, grammar, dialect_for(language))

"""How TypeScript is parsed, and its definitions are named."""

import re
from dataclasses import replace

import tree_sitter_typescript

from codeloupe.languages.grammar import Grammar, better_parsed, blanked
from codeloupe.languages.javascript.grammar import GRAMMAR as JAVASCRIPT_GRAMMAR

# Words that the grammar does not know: `export type *`, and the variance in `<in out T>`.
_NEWER_WORDS = re.compile(
    rb"(?<=export )type(?= \*)"
    rb"|(?:(?<=[<,])\s*+|(?<=\n)[ \t]++)(?:in out|in|out)(?= [\w$]+\s*(?:[,>=]|extends\b))"
)
# The grammar ends no member before a line that begins with type parameters.
_GENERIC_SIGNATURE = re.compile(
    rb"(?P<before>(?:[\w\])}'\"]|(?<!=)>)[ \t]*+(?://[^\n]*+)?\n"
    rb"(?:[ \t]*+(?:(?://|/?\*)[^\n]*+)?\n)*+[ \t]*)"
    rb"[ \t](?=<\s*(?:const )?[\w$]+(?:\s+extends\b|\s*[,=]|>\())"
)
_COMMENT_LINE = re.compile(rb"\s*(?://|/?\*)")


def _with_semicolon(found: re.Match[bytes]) -> bytes:
    line_start = found.string.rfind(b"\n", 0, found.start()) + 1
    is_comment = _COMMENT_LINE.match(found.string, line_start)
    return found[0] if is_comment else found["before"] + b";"


def simplified(source: bytes, grammar: Grammar | None = None) -> bytes:
    plainer = _NEWER_WORDS.sub(lambda found: blanked(found[0]), source)
    if re.search(rb"\n[ \t]+<", plainer):
        plainer = _GENERIC_SIGNATURE.sub(_with_semicolon, plainer)
    return better_parsed(grammar or GRAMMAR, source, plainer)


GRAMMAR: Grammar = replace(
    JAVASCRIPT_GRAMMAR,
    load=tree_sitter_typescript.language_typescript,
    queries=("typescript/definitions.scm", "javascript/common_definitions.scm"),
    simplify=simplified,
)

"""Tokens and syntax trees of SQL whose dialect nobody has stated."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import cache

import sqlglot
from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token, TokenType
from sqlglot.tokens import Tokenizer

_DIALECTS = ("postgres", "mysql", "sqlite", "tsql", "oracle")
_LINE_COMMENT = re.compile(r"--.*")
_SIGNS = {
    "tsql": re.compile(r"(?im)^go\s*$|\b(?:table|from|into|update)\s+\[|\bdbo\."),
    "mysql": re.compile(r"(?i)\b(?:table|exists|from|into|update)\s+`|\bengine\s*=|auto_increment"),
    "oracle": re.compile(r"(?i)\bvarchar2\b"),
}


def likely_dialects(text: str) -> list[str]:
    """Every dialect that is tried, the likeliest first."""
    code = _LINE_COMMENT.sub("", text)
    return sorted(_DIALECTS, key=lambda name: not (name in _SIGNS and _SIGNS[name].search(code)))


def tokenize(text: str, dialects: Sequence[str]) -> list[Token] | None:
    for dialect in dialects:
        try:
            return _tokenizer(dialect)(dialect=dialect).tokenize(text)
        except SqlglotError:
            continue
    return None


def parse(text: str, dialects: Sequence[str]) -> exp.Expr | None:
    """One statement, in the first dialect that understands it."""
    # sqlglot warns of each statement that it does not know, and callers report those themselves.
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    for dialect in dialects:
        try:
            tree = sqlglot.parse_one(text, read=dialect)
        except (SqlglotError, RecursionError):
            continue
        if not tree.find(exp.Command):
            return tree
    return None


def word(token: Token) -> str:
    """A keyword or a bare name in capitals. Empty for anything in quotes."""
    is_quoted = token.token_type is TokenType.IDENTIFIER or token.token_type.name.endswith("STRING")
    return "" if is_quoted else token.text.upper()


def outside_brackets(tokens: Sequence[Token]) -> Iterator[int]:
    """The positions of the tokens that no bracket encloses, the outermost brackets among them."""
    depth = 0
    for at, token in enumerate(tokens):
        depth -= token.token_type is TokenType.R_PAREN
        if depth <= 0:
            yield at
        depth += token.token_type is TokenType.L_PAREN


def split(tokens: Sequence[Token], separator: TokenType) -> list[Sequence[Token]]:
    cuts = [at for at in outside_brackets(tokens) if tokens[at].token_type is separator]
    ends = zip([-1, *cuts], [*cuts, len(tokens)], strict=True)
    return [tokens[start + 1 : end] for start, end in ends if end > start + 1]


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Each statement of a script, with its first line."""
    for tokens in split(tokenize(text, likely_dialects(text)) or [], TokenType.SEMICOLON):
        yield tokens[0].line, text[tokens[0].start : tokens[-1].end + 1]


@cache
def _tokenizer(dialect: str) -> type[Tokenizer]:
    """sqlglot's own takes all that follows a word such as RENAME or DO as one string."""
    usual = Dialect.get_or_raise(dialect).tokenizer_class
    return type("Tokenizer", (usual,), {"COMMANDS": set()})

"""Separates source code from its comments and docstrings.

It uses one pattern for each family of languages. A lexer is too slow for a trace, which reads
whole files, and a parser needs a grammar and complete code.
"""

import functools
import re
from typing import NamedTuple

_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_TRIPLE = r'''"""(?s:.*?)(?:"""|\Z)|\'\'\'(?s:.*?)(?:\'\'\'|\Z)'''
_BACKTICKS = r"`(?:[^`\\]|\\.){0,4000}+`"
_BLOCK = r"(?<!\\)/\*(?s:.*?)(?:\*/|\Z)"
_SLASHES = r"(?<![:\\])//.*"
_HASH = r"(?<![$\\])#.*"
_MARKUP = r"<!--(?s:.*?)-->|<%--(?s:.*?)--%>|\{#(?s:.*?)#}"
_RUST_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)'"""  # a lifetime opens no string
_LONGEST_LINE = 2000  # beyond it, a line is data or minified
_CONCATENATION = re.compile(r"\s*+[+.]?\s*+f?")
_COMMENT_MARK = re.compile(r"""^\s*(?:/[/*!]+|\*+/?|#+|--)|\*/\s*$|r?\"{3}|'{3}""")


def _pattern(comment: str, string: str = _QUOTED) -> re.Pattern[str]:
    """Strings are matched too, so that a comment mark inside one is passed over."""
    return re.compile(f"(?P<comment>{comment})|{string}", re.MULTILINE)


_BY_LANGUAGES = {
    "python cython starlark notebook": _pattern(
        rf"{_HASH}|(?<![(,=]\n)^[ \t]*+[rRuU]?(?:{_TRIPLE})", f"{_TRIPLE}|{_QUOTED}"
    ),
    "ruby perl": _pattern(r"(?<![$\\])#(?!\{).*|^=[a-z](?s:.*?)^=(?:end|cut)"),
    "bash fish awk cmake dockerfile elixir graphql julia makefile nim nix powershell r tcl text "
    "toml yaml": _pattern(r"(?<!\S)#.*"),
    "ini properties": _pattern(r"^[ \t]*+[#;!].*"),
    "php terraform": _pattern(rf"{_BLOCK}|{_SLASHES}|#(?!\[).*"),
    "rust": _pattern(f"{_BLOCK}|{_SLASHES}", _RUST_QUOTED),
    "sql lua haskell elm vhdl": _pattern(rf"{_BLOCK}|--.*"),
    "lisp clojure assembly": _pattern(";.*"),
    "erlang": _pattern("%.*"),
    "fortran": _pattern("!.*"),
    "vb": _pattern("'.*"),
    "cobol": _pattern(r"^.{6}\*.*|\*>.*"),
    "html jinja vue svelte astro": _pattern(rf"{_MARKUP}|{_BLOCK}|(?<!\S)//.*"),
    "xml": _pattern(_MARKUP),
}
_PATTERNS = {name: found for names, found in _BY_LANGUAGES.items() for name in names.split()}
_C_FAMILY = _pattern(f"{_BLOCK}|{_SLASHES}", f"{_TRIPLE}|{_QUOTED}|{_BACKTICKS}")


class Line(NamedTuple):
    """One line of source, split into its code and the text of its comment."""

    number: int
    code: str
    comment: str

    @property
    def indent(self) -> int:
        code = self.code.expandtabs(4)
        return len(code) - len(code.lstrip())


def strip_comments(text: str, language: str) -> str:
    """The text without comments and docstrings. Strings stay, and each line keeps its number."""
    return _PATTERNS.get(language, _C_FAMILY).sub(
        lambda found: _line_breaks(found[0]) if found.lastgroup else found[0], text
    )


@functools.lru_cache(maxsize=64)
def split_comments(text: str, language: str, first: int = 1) -> tuple[Line, ...]:
    """Each line's code and comment. `first` is the number of the text's first line."""
    text = "\n".join(line[:_LONGEST_LINE] for line in text.split("\n"))
    comments, at = [], 0
    for found in _PATTERNS.get(language, _C_FAMILY).finditer(text):
        if found.lastgroup:
            comments += [_line_breaks(text[at : found.start()]), found[0]]
            at = found.end()
    comment_lines = "".join([*comments, _line_breaks(text[at:])]).split("\n")
    lines = zip(strip_comments(text, language).split("\n"), comment_lines, strict=True)
    return tuple(
        Line(number, code.rstrip(), _COMMENT_MARK.sub("", comment).strip())
        for number, (code, comment) in enumerate(lines, first)
    )


def string_literals(text: str, language: str) -> list[tuple[int, str]]:
    """The count of lines above each string, and its text. Adjacent strings are joined."""
    strings: list[tuple[int, str]] = []
    end = 0
    for found in _PATTERNS.get(language, _C_FAMILY).finditer(text):
        if found.lastgroup:
            continue
        inside = found[0].strip(found[0][0])
        if strings and _CONCATENATION.fullmatch(text, end, found.start()):
            strings[-1] = strings[-1][0], strings[-1][1] + inside
        else:
            strings.append((text.count("\n", 0, found.start()), inside))
        end = found.end()
    return strings


def _line_breaks(text: str) -> str:
    return "\n" * text.count("\n")

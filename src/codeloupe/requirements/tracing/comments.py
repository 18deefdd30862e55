"""Source text without its comments, since a mention there implements nothing.

Patterns, not grammars: this runs over many files for each trace, and for any language.
"""

import re

from codeloupe.reading.filetypes import file_type

_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_TRIPLE = r'''"""(?s:.*?)(?:"""|\Z)|\'\'\'(?s:.*?)(?:\'\'\'|\Z)'''
_BACKTICKS = r"`(?:[^`\\]|\\.){0,4000}+`"
_BLOCK = r"/\*(?s:.*?)(?:\*/|\Z)"
_SLASHES = r"(?<![:\\])//.*"
_HASH = r"(?<![$\\])#.*"
_MARKUP = r"<!--(?s:.*?)-->|<%--(?s:.*?)--%>|\{#(?s:.*?)#}"


def _pattern(comment: str, string: str = _QUOTED) -> re.Pattern[str]:
    return re.compile(f"(?P<comment>{comment})|{string}", re.MULTILINE)


_BY_LANGUAGES = {
    "python cython starlark notebook": _pattern(
        rf"{_HASH}|(?<![(,=]\n)^[ \t]*+[rRuU]?(?:{_TRIPLE})", f"{_TRIPLE}|{_QUOTED}"
    ),
    "ruby perl": _pattern(rf"{_HASH}|^=[a-z](?s:.*?)^=(?:end|cut)"),
    "bash fish awk cmake dockerfile elixir graphql julia makefile nim nix powershell r tcl text "
    "toml yaml": _pattern(r"(?<!\S)#.*"),
    "ini properties": _pattern(r"^[ \t]*+[#;!].*"),
    "php terraform": _pattern(rf"{_BLOCK}|{_SLASHES}|#(?!\[).*"),
    "sql lua haskell elm vhdl": _pattern(rf"{_BLOCK}|--.*"),
    "lisp clojure assembly": _pattern(";.*"),
    "erlang": _pattern("%.*"),
    "fortran": _pattern("!.*"),
    "vb": _pattern("'.*"),
    "cobol": _pattern(r"^.{6}\*.*|\*>.*"),
    "html jinja vue svelte astro": _pattern(rf"{_MARKUP}|{_BLOCK}|(?<!\S)//.*"),
}
_PATTERNS = {name: found for names, found in _BY_LANGUAGES.items() for name in names.split()}
_C_FAMILY = _pattern(f"{_BLOCK}|{_SLASHES}", f"{_TRIPLE}|{_QUOTED}|{_BACKTICKS}")

UNFINISHED = re.compile(
    r"\b(?:TODO|FIXME)\b|\b(?:todo|unimplemented)!|NotImplemented(?:Error|Exception)"
    r"|UnsupportedOperationException|(?i:not (?:yet )?implemented)"
)
"""How code says that it is a placeholder."""


def without_comments(text: str, path: str) -> str:
    """Comments and docstrings go; strings stay, and so does every line's number."""
    return _PATTERNS.get(file_type(path).name, _C_FAMILY).sub(_blanked, text)


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n") if found.lastgroup else found[0]

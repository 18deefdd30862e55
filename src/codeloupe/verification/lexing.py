"""Telling code from its comments, in any language that Pygments knows."""

import functools
import re
from typing import NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String, is_token_subtype
from pygments.util import ClassNotFound

_LEXERS = {"notebook": "python", "tsx": "typescript"}
_LONGEST_LINE = 2000  # beyond it, a line is data or minified
_COMMENT_MARK = re.compile(r"""^\s*(?:/[/*!]+|\*+/?|#+|--)|\*/\s*$|r?\"{3}|'{3}""")


class Line(NamedTuple):
    number: int
    code: str
    comment: str

    @property
    def indent(self) -> int:
        code = self.code.expandtabs(4)
        return len(code) - len(code.lstrip())


def whole_word(name: str) -> str:
    """A pattern for a name where it is no part of a longer one."""
    return rf"(?<!\w){re.escape(name)}(?!\w)"


@functools.lru_cache(maxsize=64)
def split_comments(text: str, language: str, first: int) -> tuple[Line, ...]:
    """A docstring counts as a comment. `first` is the number of the text's first line."""
    lines = [line[:_LONGEST_LINE] for line in text.split("\n")]
    try:
        lexer = get_lexer_by_name(
            _LEXERS.get(language, language), stripnl=False, ensurenl=False, startinline=True
        )
    except ClassNotFound:
        return tuple(Line(number, line, "") for number, line in enumerate(lines, first))
    code, comments = [""], [""]
    for token, value in lexer.get_tokens("\n".join(lines) + "\n"):
        is_comment = is_token_subtype(token, String.Doc) or (
            is_token_subtype(token, Comment) and token is not Comment.Preproc
        )
        for position, piece in enumerate(value.split("\n")):
            if position:
                code.append("")
                comments.append("")
            (comments if is_comment else code)[-1] += piece
    return tuple(
        Line(number, source.rstrip(), _COMMENT_MARK.sub("", comment).strip())
        for number, source, comment in zip(
            range(first, first + len(lines)), code, comments, strict=False
        )
    )

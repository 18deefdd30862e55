"""Source text with its real line numbers, which `st.code` cannot start or mark."""

import html
from collections.abc import Container

import streamlit as st
from pygments.lexers import get_lexer_by_name
from pygments.token import Token, is_token_subtype
from pygments.util import ClassNotFound

from codeloupe.evidence import Excerpt
from codeloupe.interfaces.ui.session import workbench

_STYLES = (
    (Token.Comment, "comment"),
    (Token.Keyword, "keyword"),
    (Token.Operator.Word, "keyword"),
    (Token.String, "string"),
    (Token.Number, "number"),
    (Token.Name.Function, "name"),
    (Token.Name.Class, "name"),
    (Token.Name.Decorator, "name"),
    (Token.Name.Tag, "name"),
)
_LEXERS = {"notebook": "python"}
_LONGEST_LINE = 5000


def listing(excerpt: Excerpt, marked: Container[int] = ()) -> None:
    files = workbench().files
    language = files.language(excerpt)
    lines = [_shortened(line) for line in excerpt.text.split("\n")]
    if language:
        before = files.text_before(excerpt)  # it may begin inside a string
        coloured = _coloured(before + "\n".join(lines), language)[-len(lines) :]
    else:
        coloured = list(map(html.escape, lines))
    rows = "".join(
        f'<div class="line{" marked" if number in marked else ""}" data-line="{number}">'
        f"<span>{line}</span></div>"
        for number, line in enumerate(coloured, excerpt.start_line)
    )
    scrolling = 'class="listing" tabindex="0"'  # so that the arrow keys reach a long line's end
    attributes = scrolling if language else 'class="listing wrapped"'
    st.html(f"<div {attributes}>{rows}</div>")


def _shortened(line: str) -> str:
    hidden = len(line) - _LONGEST_LINE
    return f"{line[:_LONGEST_LINE]} … ({hidden:,} more characters)" if hidden > 0 else line


def _coloured(text: str, language: str) -> list[str]:
    try:
        lexer = get_lexer_by_name(
            _LEXERS.get(language, language), stripnl=False, ensurenl=False, startinline=True
        )
    except ClassNotFound:
        return html.escape(text).split("\n")
    lines = [""]
    for token, value in lexer.get_tokens(text + "\n"):
        style = next((name for parent, name in _STYLES if is_token_subtype(token, parent)), "")
        for position, piece in enumerate(html.escape(value).split("\n")):
            if position:
                lines.append("")
            lines[-1] += f'<span class="{style}">{piece}</span>' if style and piece else piece
    return lines[:-1]

"""Showing text that a user, a source or a model wrote. It always stays text."""

import html
import re

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codeloupe.answering.markdown import escape
from codeloupe.grounding.sentences import CODE_SPAN

# Streamlit makes symbols of these even when they are escaped. A word joiner keeps them apart.
_BECOMES_SYMBOL = re.compile(r":(?=[\w+/-]+:)|(?<!\S)[-<>~](?=[->=])")
_BOLD = re.compile(r"\*\*(.+?)\*\*")


def literal(text: str) -> str:
    """For the labels and messages that Streamlit reads as Markdown."""
    return escape(_BECOMES_SYMBOL.sub("\\g<0>\u2060", text))


def plain(text: str, style: str = "") -> None:
    st.html(f'<div class="plain {style}">{html.escape(text)}</div>', width="content")


def statement(text: str, style: str = "", markup: bool = True) -> None:
    body = _with_code_and_bold(text) if markup else html.escape(text)
    st.html(f'<div class="statement {style}">{body}</div>', width="content")


def row() -> DeltaGenerator:
    """A statement with its citations, or a name with its badges."""
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall")


def _with_code_and_bold(text: str) -> str:
    def code(span: re.Match[str]) -> str:
        return f"<code>{span[2].strip().replace('*', '&#42;')}</code>"

    return _BOLD.sub(r"<strong>\1</strong>", CODE_SPAN.sub(code, html.escape(text)))

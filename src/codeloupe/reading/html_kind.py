"""Whether an HTML file is a document to read, or a part of a program.

Reading it as a document drops its markup, scripts and line numbers, so in doubt it stays code.
"""

import re

from codeloupe.errors import UnreadableError
from codeloupe.languages import LANGUAGES
from codeloupe.reading.filetypes import file_type
from codeloupe.reading.text import decode

_SAVED_BESIDE_A_PAGE = re.compile(r"(?:_files|\.fld)/")
_PROGRAM_FOLDER = re.compile(
    r"(?:^|/)(?:_?templates?|_?layouts?|_includes|partials|views|components|static|public|assets"
    r"|www(?:root)?|web(?:app)?|src|app|resources|tests?|testdata|fixtures)/",
    re.IGNORECASE,
)
_DOCUMENT_FOLDER = re.compile(r"(?:^|/)(?:docs?|specs?|requirements)/", re.IGNORECASE)
_DIRECTIVE = re.compile(r"\{%|<%|<\?php|\s(?:th:\w+|\*ng\w+|ng-\w+|v-(?:if|for|bind|model))=")
_PLACEHOLDER = re.compile(r"\{\{|\$\{")
_BEHAVIOUR = re.compile(r"<(?:script|form|button|template)\b", re.IGNORECASE)
_INLINE_SCRIPT = re.compile(r"<script\b[^>]{0,500}>\s*[^\s<]", re.IGNORECASE)
_VERBATIM = re.compile(r"<(script|style|pre|code)\b(?:(?!<\1\b).)*?</\1>", re.I | re.DOTALL)
_SENTENCE = re.compile(r">[^<>]{40}|>[^<>]{12,39}[.。]\s*<")


def is_html(path: str) -> bool:
    return path.lower().endswith((".html", ".htm", ".xhtml"))


def is_program(path: str) -> bool:
    """The scripts that a browser saves with a page do not make a folder a program."""
    name = file_type(path).name
    return name in LANGUAGES and name != "html" and not _SAVED_BESIDE_A_PAGE.search(path)


def is_web_page(path: str, data: bytes, among_code: bool) -> bool:
    if not is_html(path):
        return False
    try:
        source = decode(data)
    except UnreadableError:
        return False
    markup = _VERBATIM.sub("", source)
    if _DIRECTIVE.search(markup):
        return False
    has_prose = _SENTENCE.search(" ".join(markup.split())) is not None
    if not among_code:
        return has_prose or not ("<script" in source.lower() or _PLACEHOLDER.search(markup))
    if not has_prose or _PROGRAM_FOLDER.search(path) or _PLACEHOLDER.search(markup):
        return False
    return not (_INLINE_SCRIPT if _DOCUMENT_FOLDER.search(path) else _BEHAVIOUR).search(source)

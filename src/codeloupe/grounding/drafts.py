"""Reading a model's reply as sentences, each with what it claims to cite."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from codeloupe.grounding.markers import WrittenPlace, take_citations
from codeloupe.grounding.sentences import Form, split_sentences
from codeloupe.search.query import content_terms

_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})[^\n`]*\n(.*?)(?:^[ \t]*\1[`~]*|\Z)", re.M | re.S)
_ITEM = re.compile(r"(?:[-*+•]|\d{1,2}[.)]) ")
_HEADING = re.compile(r"#{1,6} ")
_TABLE_HEAD = re.compile(r"^ ?\|.*\n ?\|[-:| ]+$", re.MULTILINE)
_IMAGE = re.compile(r"!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])?|<img\b[^>]*>", re.IGNORECASE)
_LINK = re.compile(r"\[([^\]]*)\]\([^)\s]*\)")
_POINTING = frozenset(content_terms("evidence source see found based reference supports claim"))


@dataclass(frozen=True)
class Draft:
    text: str
    form: Form
    continues: bool = False
    numbers: tuple[int, ...] = ()
    places: tuple[WrittenPlace, ...] = ()

    @property
    def leads_in(self) -> bool:
        return self.form is not Form.CODE and self.text.rstrip("*").endswith(":")


def parse_reply(reply: str) -> list[Draft]:
    drafts: list[Draft] = []
    at = 0
    for fence in _FENCE.finditer(reply):
        drafts += _prose(reply[at : fence.start()])
        if code := textwrap.dedent(fence[2]).strip("\n").rstrip():
            drafts.append(Draft(code, Form.CODE))
        at = fence.end()
    return _with_stray_citations_attached([*drafts, *_prose(reply[at:])])


def _prose(text: str) -> Iterator[Draft]:
    for line in _TABLE_HEAD.sub("", re.sub(r"[^\S\n]+", " ", text)).split("\n"):
        line = _LINK.sub(_link_text, _IMAGE.sub("", line)).strip().lstrip("> ")
        if line.startswith("|"):  # a table's row is one statement
            yield _draft(
                " – ".join(filter(None, map(str.strip, line.split("|")))), Form.ITEM, False
            )
            continue
        form = Form.PROSE
        for marker, marked in ((_ITEM, Form.ITEM), (_HEADING, Form.HEADING)):
            if found := marker.match(line):
                line, form = line[found.end() :], marked
        for position, sentence in enumerate(split_sentences(line)):
            yield _draft(sentence, form, continues=position > 0)


def _link_text(link: re.Match[str]) -> str:
    return f"[{link[1]}]" if link[1].isdigit() else link[1]


def _draft(text: str, form: Form, continues: bool) -> Draft:
    text, numbers, places = take_citations(text)
    return Draft(text, form, continues, numbers, places)


def _with_stray_citations_attached(drafts: list[Draft]) -> list[Draft]:
    """A citation on its own, or after "the evidence is", belongs to the sentence before."""
    kept: list[Draft] = []
    for draft in drafts:
        if draft.form is Form.CODE or not _POINTING.issuperset(content_terms(draft.text)):
            kept.append(draft)
        elif kept:
            last = kept[-1]
            kept[-1] = replace(
                last, numbers=last.numbers + draft.numbers, places=last.places + draft.places
            )
    return kept

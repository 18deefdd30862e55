"""Parses Markdown into sentences and code blocks, each with its citations."""

import re
import textwrap
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest

from codeloupe.text.markdown import CODE_SPAN, mask_code
from codeloupe.text.sentences import sentence_spans, split_sentences
from codeloupe.text.tokens import content_terms
from codeloupe.verification.citations import Citations, MarkedParagraph
from codeloupe.verification.model import Form, leads_in
from codeloupe.verification.places import spelled_places
from codeloupe.verification.presentation import LEGEND, MARK

_FENCE = re.compile(r"^[ \t]*+(`{3,}+|~{3,}+)([^\n`]*+)\n(.*?)(?:^[ \t]*+\1[`~]*|\Z)", re.M | re.S)
_OPENINGS = (
    (re.compile(r"[-*+•] (?:\[[ xX]\] )?"), Form.ITEM),
    (re.compile(r"\d{1,2}[.)] (?:\[[ xX]\] )?"), Form.STEP),
    (re.compile(r"#{1,6} "), Form.HEADING),
    (re.compile(r"(?=\*\*[^*]{1,100}\*\*$)(?!.*[.:\]]\*\*$)"), Form.HEADING),
)
_RULE = re.compile(r"[-=*_:| ]{3,}")
_IMAGE = re.compile(
    r"!\[[^\[\]]{0,300}\](?:\([^()]{0,2000}\)|\[[^\[\]]{0,99}\])?|<img\b[^<>]{0,2000}>", re.I
)
_LINK = re.compile(r"\[([^\[\]]{0,300})\]\(([^()\s]{0,2000})\)")
_PERMALINK = re.compile(r"https?://[\w.-]{1,99}/[\w./-]{1,200}?/blob/[\w.-]{1,99}/")
_ESCAPED = re.compile(rf"{CODE_SPAN.pattern}|\\([!-/:-@\[-_{{-~])")
_CELL_EDGE = re.compile(r"(?<!\\)\||(?<=\]); (?![\[\s])")
_BAR = re.compile(r"(?<!\\)\|")
_COMMENT = re.compile(r"\s*(?:#|//|--) ?")
_POINTING = frozenset(content_terms("evidence source see found based reference supports claim"))
_ENDED = re.compile(r"""[.!?。！？\])]["'”*`|\s]*\Z""")
# At a known cut, "40." may be "40.5" and "[1]" may be followed by ", unless".
_SURELY_ENDED = re.compile(r"(?:\][.。]|[.。] ?\[[\d, ]+\])\Z")
_WRAPPED_FROM = 40  # characters; a shorter line was ended on purpose


@dataclass(frozen=True)
class ParsedSentence:
    """A sentence or code block that has not been checked yet."""

    text: str
    form: Form
    continues: bool = False
    cites: Citations = field(default_factory=Citations)
    cells: tuple[tuple[str, str], ...] = ()

    @property
    def leads_in(self) -> bool:
        return leads_in(self.text, self.form)


def parse_reply(
    reply: str, odd_paths: Collection[str] = (), *, keeps_layout: bool = False
) -> list[ParsedSentence]:
    """With `keeps_layout`, steps and the rows of tables are told from other items."""
    reply = reply.removeprefix("\ufeff").replace("\r\n", "\n")
    drafts: list[ParsedSentence] = []
    at = 0
    for fence in _FENCE.finditer(reply):
        drafts += _prose(reply[at : fence.start()], odd_paths, keeps_layout)
        drafts += _code(fence[2], fence[3], odd_paths)
        at = fence.end()
    drafts += _prose(reply[at:], odd_paths, keeps_layout)
    return _with_stray_citations_attached(drafts)


def whole_sentences(reply: str, was_cut: bool) -> str:
    """A reply without the sentence or code block that it stops in.

    Unless it is known to be cut, only a last sentence that follows others on its line is suspect,
    since list items and short answers often have no full stop.
    """
    fences = list(_FENCE.finditer(reply))
    start = fences[-1].end() if fences else 0
    if fences and fences[-1].end(3) == start:  # it is not closed
        return reply[: fences[-1].start()].rstrip() if was_cut else reply
    lines = reply[start:].rstrip().split("\n")
    if was_cut:
        is_whole = bool(_SURELY_ENDED.search(lines[-1]))
    else:
        is_whole = bool(_ENDED.search(lines[-1])) or len(sentence_spans(lines[-1])) < 2
    if is_whole:
        return reply
    while lines:  # the sentence may be wrapped over several
        line = lines.pop()
        if len(spans := sentence_spans(line)) > 1:
            lines.append(line[: spans[-1][0]])
        if lines and _ENDED.search(lines[-1]):
            break
    return (reply[:start] + "\n".join(lines)).rstrip()


def _code(title: str, body: str, odd_paths: Collection[str]) -> Iterator[ParsedSentence]:
    """A block may say where it is from after its fence, or in a comment on its first line."""
    first, _, rest = body.partition("\n")
    if comment := _COMMENT.match(first):
        marked = MarkedParagraph(f"[{first[comment.end() :].strip()}]", odd_paths)
        left, cites = marked.take(marked.text)
        if cites.places and not left and any(place.first for place in cites.places):
            title, body = first, rest
    places = tuple(place for found in spelled_places(title, odd_paths) for place in found.places)
    if code := textwrap.dedent(body).strip("\n").rstrip():
        yield ParsedSentence(code, Form.CODE, cites=Citations(places=places))


def _prose(text: str, odd_paths: Collection[str], keeps_layout: bool) -> Iterator[ParsedSentence]:
    head = ""
    for line, form in _paragraphs(text.replace(LEGEND, "").replace(f"]{MARK}", "]")):
        line = _PERMALINK.sub("", _LINK.sub(_link_text, _without_images(line, odd_paths)))
        if not line.startswith("|"):
            form, head = Form.ITEM if form is Form.STEP and not keeps_layout else form, ""
            yield from _sentences(MarkedParagraph(_unescaped(line.strip()), odd_paths), form)
        elif form is Form.HEADING:
            head = line
        elif head and keeps_layout:
            yield _row_under(head, line, odd_paths)
        else:
            yield from _row(line, odd_paths)


def images_in(text: str, odd_paths: Collection[str]) -> list[str]:
    """The Markdown and HTML images that `parse_reply` leaves out."""
    lines = _FENCE.sub("", text).split("\n")
    return [
        line[image.start() : image.end()] for line in lines for image in _images(line, odd_paths)
    ]


def _images(line: str, odd_paths: Collection[str]) -> list[re.Match[str]]:
    """In backticks or in a file's name, the same characters are no image."""
    if not _IMAGE.search(line):
        return []
    for path in odd_paths:
        line = line.replace(path, "X" * len(path))
    return list(_IMAGE.finditer(mask_code(line)))


def _without_images(line: str, odd_paths: Collection[str]) -> str:
    for image in reversed(_images(line, odd_paths)):
        line = line[: image.start()] + line[image.end() :]
    return line


def _paragraphs(text: str) -> list[tuple[str, Form]]:
    """Each line without its marker, joined to the one before where that was only wrapped."""
    found: list[tuple[list[str], Form]] = []
    before = ""
    for raw in text.split("\n"):
        line = " ".join(raw.split())
        form = Form.QUOTATION if line.startswith(">") else Form.PROSE
        line = opened = line.lstrip("> ")
        for marker, marked in _OPENINGS if form is Form.PROSE else ():
            if opening := marker.match(line):
                line, form = line[opening.end() :], marked
                break
        runs_on = len(before) >= _WRAPPED_FROM and before[-1] not in ".!?:]|"
        if _RULE.fullmatch(opened):
            if before.startswith("|"):
                found[-1] = (found[-1][0], Form.HEADING)  # a table's head
            elif before and opened[0] in "-=" and found[-1][1] is Form.PROSE and before[-1] != ".":
                found[-1] = (found[-1][0], Form.HEADING)
            line = ""
        elif line and runs_on and form in (Form.PROSE, Form.QUOTATION) and line[0] != "|":
            found[-1][0].append(line)
        elif line:
            found.append(([line], form))
        before = "" if form is Form.HEADING or raw.endswith("  ") else line
    return [(" ".join(lines), form) for lines, form in found]


def _sentences(marked: MarkedParagraph, form: Form) -> Iterator[ParsedSentence]:
    for position, sentence in enumerate(split_sentences(marked.text)):
        text, cites = marked.take(sentence)
        yield ParsedSentence(text, form, position > 0, cites)


def _row(line: str, odd_paths: Collection[str]) -> Iterator[ParsedSentence]:
    """A row is one statement, unless a cell cites for itself beside another statement."""
    texts = [_unescaped(cell.strip()) for cell in _CELL_EDGE.split(line) if cell.strip()]
    cells = [MarkedParagraph(text, odd_paths) for text in texts]
    citing = [cell for cell in cells if all(cell.take(cell.text))]
    if len(citing) > 1 or (citing and cells[-1] is not citing[0]):
        for cell in cells:
            is_label = cell is cells[0] and cell not in citing
            yield from _sentences(cell, Form.HEADING if is_label else Form.ITEM)
    else:
        whole = MarkedParagraph(" – ".join(texts), odd_paths)
        text, cites = whole.take(whole.text)
        yield ParsedSentence(text, Form.ITEM, cites=cites)


def _row_under(head: str, line: str, odd_paths: Collection[str]) -> ParsedSentence:
    """One statement, wherever it cites. A column that held only citations is left out."""
    cells, cites = [], Citations()
    for heading, cell in zip_longest(_cells(head), _cells(line), fillvalue=""):
        marked = MarkedParagraph(cell, odd_paths)
        text, cited = marked.take(marked.text)
        cites += cited
        if text or (heading and not cited):
            cells.append((heading.replace("**", ""), text))
    text = " – ".join(text for _, text in cells if text)
    return ParsedSentence(text, Form.ITEM, cites=cites, cells=tuple(cells))


def _cells(line: str) -> list[str]:
    line = line.strip().removeprefix("|").removesuffix("|")
    edges = [-1, *(edge.start() for edge in _BAR.finditer(mask_code(line))), len(line)]
    cells = (line[start + 1 : end].strip() for start, end in pairwise(edges))
    return [_unescaped(cell).replace("\\|", "|") for cell in cells]


def _unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: found[3] or found[0], text)


def _link_text(link: re.Match[str]) -> str:
    label, target = link[1], _PERMALINK.sub("", link[2])
    if label.isdigit():
        return f"[{label}]"
    if any(spelled_places(label, ())):
        return f"[{label}]"
    if any(spelled_places(target, ())):
        return f"[{target}]" if label.strip("`") in target else f"{label} [{target}]"
    return label


def _with_stray_citations_attached(drafts: list[ParsedSentence]) -> list[ParsedSentence]:
    """A citation on its own, or after "the evidence is", belongs to the sentence before."""
    kept: list[ParsedSentence] = []
    for draft in drafts:
        said = draft.text
        for place in () if draft.leads_in else draft.cites.places:
            said = said.replace(f"`{place.path}`", "")
        terms = content_terms(said)
        if draft.form is Form.CODE or not _POINTING.issuperset(terms):
            kept.append(draft)
        elif kept and draft.cites:
            kept[-1] = replace(kept[-1], cites=kept[-1].cites + draft.cites)
        elif terms or draft.cites:
            kept.append(draft)
    return kept

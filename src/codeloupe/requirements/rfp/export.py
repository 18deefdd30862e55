"""The outline as a Word or Markdown file, with its citations numbered and listed at the end."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import docx
from docx.document import Document
from docx.oxml import OxmlElement
from docx.shared import Inches, Pt, RGBColor

from codeloupe.evidence import Excerpt
from codeloupe.requirements.rfp.model import Cover, RfpAnalysis
from codeloupe.requirements.rfp.outline import EXPERIENCE
from codeloupe.requirements.rfp.ranking import best_matches, on_the_work
from codeloupe.verification.sentences import Form, Sentence

CAVEAT = "Coverage is judged by words and figures, so read the cited evidence."

_APPENDIX = "Appendix: the requirements on the work"
_APPENDIX_INCHES = (0.85, 3.65, 0.75, 1.25)
_ACTIVE_IN_MARKDOWN = re.compile(r"[\\`*_\[\]<>|#$~&]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STUDIES_COMPARED, _SHORT_TABLE, _TEXT_INCHES = 4, 12, 6.5
_GREY = RGBColor(0x59, 0x59, 0x59)


class _Run(NamedTuple):
    text: str
    marks: str


class _Paragraph(NamedTuple):
    form: Form
    runs: list[_Run]


class _Citations:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def marks(self, places: Sequence[Excerpt]) -> str:
        labels = dict.fromkeys(f"{place.source}: {place.label}" for place in places)
        return "".join(f"[{self.numbers.setdefault(k, len(self.numbers) + 1)}]" for k in labels)

    def paragraphs(self, sentences: Sequence[Sentence]) -> list[_Paragraph]:
        paragraphs: list[_Paragraph] = []
        for sentence in sentences:
            if not (sentence.continues and paragraphs):
                paragraphs.append(_Paragraph(sentence.form, []))
            paragraphs[-1].runs.append(_Run(sentence.text, self.marks(sentence.citations)))
        return paragraphs


def as_markdown(analysis: RfpAnalysis) -> str:
    citations = _Citations()
    blocks = [f"# {_escaped(_title(analysis))}", *(f"*{_escaped(n)}*" for n in _notes(analysis))]
    for section in analysis.outline:
        blocks.append(f"## {section.title}")
        for form, runs in citations.paragraphs((*section.prose, *section.sentences)):
            text = " ".join(f"{_with_bold(run.text)} {run.marks}".strip() for run in runs)
            if form is Form.ITEM and blocks[-1].startswith("- "):
                blocks[-1] += f"\n- {text}"
            else:
                blocks.append({Form.HEADING: "### ", Form.ITEM: "- "}.get(form, "") + text)
        if section.title == EXPERIENCE and (rows := _fit_rows(analysis)):
            blocks.append(_markdown_table(rows))
    blocks += [f"## {_APPENDIX}", _markdown_table(_requirement_rows(analysis, citations))]
    listed = (f"{number}. {_escaped(label)}" for label, number in citations.numbers.items())
    return "\n\n".join([*blocks, "## Sources", "\n".join(listed)]) + "\n"


def as_word(analysis: RfpAnalysis) -> bytes:
    document, citations = _blank(analysis), _Citations()
    for section in analysis.outline:
        document.add_heading(section.title, 1)
        for paragraph in citations.paragraphs((*section.prose, *section.sentences)):
            _add(document, paragraph)
        if section.title == EXPERIENCE and (rows := _fit_rows(analysis)):
            document.add_heading("Fit by category", 2)
            _add_table(document, rows, [_TEXT_INCHES / len(rows[0])] * len(rows[0]))
    document.add_heading(_APPENDIX, 1).paragraph_format.page_break_before = True
    _add_table(document, _requirement_rows(analysis, citations), _APPENDIX_INCHES)
    document.add_heading("Sources", 1)
    for label, number in citations.numbers.items():
        document.add_paragraph(_valid(f"[{number}] {label}"), "No Spacing")
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _blank(analysis: RfpAnalysis) -> Document:
    document = docx.Document()
    document.core_properties.title = _valid(_title(analysis))[:255]
    document.core_properties.author = document.core_properties.comments = ""
    for style in ("Normal", "No Spacing"):
        document.styles[style].font.name = "Calibri"
    document.styles["Title"].font.size = Pt(22)
    for page in document.sections:
        page.left_margin = page.right_margin = Inches(1)
    document.add_heading(_valid(_title(analysis)), 0)
    for note in _notes(analysis):
        run = document.add_paragraph().add_run(_valid(note))
        run.italic, run.font.color.rgb = True, _GREY
    return document


def _add(document: Document, paragraph: _Paragraph) -> None:
    style = {Form.HEADING: "Heading 2", Form.ITEM: "List Bullet"}.get(paragraph.form)
    added = document.add_paragraph(style=style)
    for number, run in enumerate(paragraph.runs):
        for position, piece in enumerate(_valid(" " * bool(number) + run.text).split("**")):
            added.add_run(piece).bold = True if position % 2 else None
        if run.marks:
            added.add_run(f"\u00a0{run.marks}").font.superscript = True


def _add_table(document: Document, rows: Sequence[Sequence[str]], inches: Sequence[float]) -> None:
    table = document.add_table(0, len(inches), "Light List Accent 1")
    table.autofit = False
    for column, width in zip(table.columns, inches, strict=True):
        column.width = Inches(width)
    for values in rows:
        row = table.add_row()
        marks = ("w:cantSplit", "w:tblHeader") if values is rows[0] else ("w:cantSplit",)
        row._tr.get_or_add_trPr().extend(map(OxmlElement, marks))  # python-docx has no call for it
        for cell, value in zip(row.cells, values, strict=True):
            cell.paragraphs[0].add_run(_valid(value)).font.size = Pt(9)
            cell.paragraphs[0].paragraph_format.keep_with_next = len(rows) <= _SHORT_TABLE


def _markdown_table(rows: Sequence[Sequence[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(map(_escaped, row))} |" for row in lines)


def _requirement_rows(analysis: RfpAnalysis, citations: _Citations) -> list[list[str]]:
    """The outline names requirements by id, and its reader may not have the program at hand."""
    best, rows = best_matches(analysis.case_studies), [["ID", "Requirement", "Level", "Covered"]]
    for asked in on_the_work(analysis.requirements):
        covered = "No"
        if asked.id in best:
            match = best[asked.id][1]
            extent = "In full" if match.cover is Cover.FULL else "In part"
            covered = f"{extent} {citations.marks(match.evidence)}"
        wording = f"{asked.statement} {citations.marks(asked.places)}"
        rows.append([asked.id, wording, asked.level, covered])
    return rows


def _title(analysis: RfpAnalysis) -> str:
    return f"Proposal outline: {analysis.title}"


def _notes(analysis: RfpAnalysis) -> Iterator[str]:
    yield f"A draft. {CAVEAT}"
    if written := [section.title for section in analysis.outline if section.prose]:
        yield f"{analysis.model} wrote the opening prose of: {', '.join(written)}."
    yield from analysis.notices


def _fit_rows(analysis: RfpAnalysis) -> list[list[str]]:
    titles = [study.title for study in analysis.case_studies if study.matches][:_STUDIES_COMPARED]
    rows = [
        [f"{fit.category.capitalize()} ({fit.requirements})"]
        + [f"{score:.0%}" for score in fit.scores[: len(titles)]]
        for fit in analysis.fit
    ]
    return [["Requirements", *titles], *rows] if titles else []


def _valid(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def _escaped(text: str) -> str:
    return _ACTIVE_IN_MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))


def _with_bold(text: str) -> str:
    return _escaped(text).replace(r"\*\*", "**")

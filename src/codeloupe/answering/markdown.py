"""Answers as Markdown. Nothing from a source or a model can become an image, link or directive."""

from collections.abc import Iterable, Sequence

from codeloupe.answering.model import (
    NOTHING_FOUND,
    Answer,
    Cell,
    Table,
    in_tables,
    shown,
    with_steps,
)
from codeloupe.evidence import Excerpt
from codeloupe.reading.filetypes import file_type
from codeloupe.text.markdown import CODE_SPAN, code_block, code_span, escape_links, one_line
from codeloupe.text.markdown import table as markdown_table
from codeloupe.verification.model import Form, Sentence
from codeloupe.verification.presentation import legend, mark


def _escape_prose(text: str) -> str:
    """Escape links, images and HTML, and keep code spans and bold."""
    bold = text.count("**") % 2 == 0
    pieces, at = [], 0
    for span in (*CODE_SPAN.finditer(text), None):
        between = text[at : span.start() if span else None]
        parts = between.split("**") if bold else [between]
        pieces.append("**".join(map(_escape_beside_code, parts)))
        if span:
            pieces.append(span[0])
            at = span.end()
    return "".join(pieces)


def _escape_beside_code(text: str) -> str:
    """A stray backtick or a last backslash would move the edges of the next code span."""
    return escape_links(text).replace("`", "'").removesuffix("\\")


def answer_text(lead: str, sentences: Sequence[Sentence]) -> str:
    blocks = (
        _rows_text(headings, run) if headings else _prose_text(run)
        for headings, run in in_tables(shown(tuple(sentences)))
    )
    return "\n\n".join(filter(None, (_escape_prose(lead), *blocks))).strip()


def _rows_text(headings: Sequence[str], rows: Sequence[Sentence]) -> str:
    cells = ([*(_escape_prose(c) for _, c in row.cells), _citation_labels(row)] for row in rows)
    return markdown_table(_row_of([*map(_escape_prose, headings), "Source"]), map(_row_of, cells))


def _row_of(cells: Iterable[str]) -> list[str]:
    return [" ".join(cell.split()).replace("|", "\\|") for cell in cells]


def _prose_text(sentences: Sequence[Sentence]) -> str:
    text = ""
    cited_before: tuple[Excerpt, ...] = ()
    listed: Form | None = None
    for step, sentence in with_steps(sentences):
        labels = _citation_labels(sentence)
        runs_on = sentence.continues and listed not in (None, Form.CODE)
        match sentence.form:
            case Form.HEADING:
                text += f"\n\n**{_escape_prose(sentence.text.replace('**', ''))}**"
            case Form.CODE:
                language = file_type(sentence.citations[0].path).name
                text += f"\n\n{code_block(sentence.text, language)}"
                is_cited = sentence.citations == cited_before and not mark(sentence)
                text += "" if is_cited else f"\n{labels.lstrip()}"
            case Form.QUOTATION:
                lines = (f"> {line}" for line in _marked(sentence).split("\n"))
                text += "\n\n" + "  \n".join(lines) + labels
            case _:
                bullet = {Form.ITEM: "- ", Form.STEP: f"{step or 1}. "}.get(sentence.form, "")
                opening = ("\n" if bullet and listed is sentence.form else "\n\n") + bullet
                text += (" " if runs_on else opening) + _escape_prose(sentence.text) + labels
        cited_before = () if sentence.form is Form.CODE else sentence.citations
        listed = sentence.form
    return text.strip()


def _marked(quotation: Sentence) -> str:
    """A mark that holds markup itself is left out, since it could pair with the rest."""
    before, found, after = quotation.text.partition(quotation.marked or "\0")
    if not found or any(sign in quotation.text for sign in "`*\\") or "\n" in found:
        return escape_links(quotation.text)
    return f"{escape_links(before)}**{escape_links(found)}**{escape_links(after)}"


def table_text(table: Table) -> str:
    def cell_text(cell: Cell) -> str:
        return "; ".join(
            (
                escape_links(s.text.replace("`", "'"))
                if s.form is Form.QUOTATION
                else _escape_prose(s.text)
            )
            + _citation_labels(s)
            for s in cell
        )

    header = _row_of(map(escape_links, (table.corner, *table.sides)))
    rows = (
        _row_of(
            [escape_links(row.aspect), *(cell_text(cell) or NOTHING_FOUND for cell in row.cells)]
        )
        for row in table.rows
    )
    return markdown_table(header, rows)


def _citation_labels(sentence: Sentence) -> str:
    labels = dict.fromkeys(_escape_beside_code(place.label) for place in sentence.citations)
    return "".join(f" [{label}]" for label in labels) + mark(sentence)


def whole_text(answer: Answer) -> str:
    nearest = ", ".join(code_span(place.label) for place in answer.nearest)
    blocks = (
        f"Read as: {_escape_prose(one_line(answer.resolved))}" if answer.is_rewritten else "",
        answer_text(answer.lead, answer.prose),
        table_text(answer.table) if answer.table else "",
        _escape_prose(answer.closing),
        legend(answer.prose),
        nearest and f"Closest passages: {nearest}",
        "\n".join(f"{n}. {code_span(c.label)}" for n, c in enumerate(answer.choices, 1)),
        answer.diagram and f"```mermaid\n{answer.diagram}\n```",
    )
    return "\n\n".join(filter(None, blocks))


def conversation_markdown(answers: Iterable[Answer]) -> str:
    blocks = ["# Codeloupe conversation"]
    for answer in answers:
        text = whole_text(answer.as_shown()) if answer.unconfirmed else answer.text
        blocks += [f"## {escape_links(' '.join(answer.question.split()))}", text]
        if answer.model:
            blocks.append(f"*{escape_links(answer.byline)}*")
        blocks += [f"*{escape_links(notice)}*" for notice in answer.notices]
        if answer.citations:
            listed = (f"- {code_span(p.source)}: {code_span(p.label)}" for p in answer.citations)
            blocks.append("Sources:\n\n" + "\n".join(listed))
    return "\n\n".join(blocks) + "\n"

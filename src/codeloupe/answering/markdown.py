"""Answers as Markdown. Nothing from a source or a model can become an image, link or directive."""

import re
from collections.abc import Callable, Iterable, Sequence

from codeloupe.answering.model import NOTHING_FOUND, Answer, Cell, Table, shown
from codeloupe.evidence import Excerpt
from codeloupe.reading.filetypes import file_type
from codeloupe.text.markdown import CODE_SPAN, code_block, code_span
from codeloupe.verification.model import Form, Sentence

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Brackets that could open a link or an image, HTML tags, and backslashes that would undo an escape.
_ACTIVE = re.compile(r"(?<=!)\[|(?<=\])[(:]|<(?=[A-Za-z/!?])|\\(?=[\[(:<\\])")

Escape = Callable[[str], str]


def escape(text: str) -> str:
    """Make every character literal."""
    return _PUNCTUATION.sub(r"\\\g<0>", text)


def defuse(text: str) -> str:
    """Escape only what could fetch something, so that the text still reads well unrendered."""
    return _ACTIVE.sub(r"\\\g<0>", text)


def inline(text: str, escaped: Escape) -> str:
    """Keep code spans and bold, and escape the rest."""
    bold = text.count("**") % 2 == 0
    pieces, at = [], 0
    for span in (*CODE_SPAN.finditer(text), None):
        between = text[at : span.start() if span else None]
        parts = between.split("**") if bold else [between]
        pieces.append("**".join(_literal_backticks(escaped(part), escaped) for part in parts))
        if span:
            pieces.append(span[0])
            at = span.end()
    return "".join(pieces)


def _literal_backticks(text: str, escaped: Escape) -> str:
    """A stray backtick or a last backslash would move the edges of the next code span."""
    return text if escaped is escape else text.replace("`", "'").removesuffix("\\")


def answer_text(lead: str, sentences: Sequence[Sentence], escaped: Escape = defuse) -> str:
    text = inline(lead, escaped)
    cited_before: tuple[Excerpt, ...] = ()
    in_list = False
    for sentence in shown(tuple(sentences)):
        marks = _marks(sentence, escaped)
        runs_on = sentence.continues and bool(cited_before)
        match sentence.form:
            case Form.HEADING:
                text += f"\n\n**{inline(sentence.text.replace('**', ''), escaped)}**"
            case Form.CODE:
                language = file_type(sentence.citations[0].path).name
                text += f"\n\n{code_block(sentence.text, language)}"
                text += "" if sentence.citations == cited_before else f"\n{marks.lstrip()}"
            case Form.QUOTATION:
                lines = (f"> {escaped(line)}" for line in sentence.text.split("\n"))
                text += "\n\n" + "  \n".join(lines) + marks
            case _:
                opening = (
                    ("\n- " if in_list else "\n\n- ") if sentence.form is Form.ITEM else "\n\n"
                )
                text += (" " if runs_on else opening) + inline(sentence.text, escaped) + marks
        cited_before = () if sentence.form is Form.CODE else sentence.citations
        in_list = sentence.form is Form.ITEM
    return text.strip()


def table_text(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(" ".join(c.split()).replace("|", "\\|") for c in cells) + " |"

    def cell_text(cell: Cell) -> str:
        return "; ".join(
            (
                defuse(s.text.replace("`", "'"))
                if s.form is Form.QUOTATION
                else inline(s.text, defuse)
            )
            + _marks(s, defuse)
            for s in cell
        )

    head = [line(["", *map(defuse, table.sides)]), line(["---"] * (1 + len(table.sides)))]
    rows = (
        line([defuse(row.aspect), *(cell_text(cell) or NOTHING_FOUND for cell in row.cells)])
        for row in table.rows
    )
    return "\n".join([*head, *rows])


def _marks(sentence: Sentence, escaped: Escape) -> str:
    labels = (_literal_backticks(escaped(place.label), escaped) for place in sentence.citations)
    return "".join(f" [{label}]" for label in labels)


def whole_text(answer: Answer) -> str:
    nearest = ", ".join(code_span(place.label) for place in answer.nearest)
    blocks = (
        answer_text(answer.lead, answer.prose),
        table_text(answer.table) if answer.table else "",
        nearest and f"Closest passages: {nearest}",
        "\n".join(f"{n}. {code_span(c.label)}" for n, c in enumerate(answer.choices, 1)),
        answer.diagram and f"```mermaid\n{answer.diagram}\n```",
    )
    return "\n\n".join(filter(None, blocks))


def conversation_markdown(answers: Iterable[Answer]) -> str:
    blocks = ["# Codeloupe conversation"]
    for answer in answers:
        blocks += [f"## {defuse(' '.join(answer.question.split()))}", answer.text]
        if answer.model:
            blocks.append(f"*Written by {defuse(answer.model)} and checked against the sources.*")
        blocks += [f"*{defuse(notice)}*" for notice in answer.notices]
        if answer.citations:
            listed = (f"- {code_span(p.source)}: {code_span(p.label)}" for p in answer.citations)
            blocks.append("Sources:\n\n" + "\n".join(listed))
    return "\n\n".join(blocks) + "\n"

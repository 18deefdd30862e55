"""A table read by its columns: the questions in its rows, and the cells that take an answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from statistics import fmean

from openpyxl.utils.cell import column_index_from_string, get_column_letter

from codeloupe.questionnaires.columns import column_titles, is_prompt
from codeloupe.questionnaires.files import boxes
from codeloupe.questionnaires.files.grid import Cell, Edit, Grid
from codeloupe.questionnaires.model import Columns, Field, Question, Role, Table
from codeloupe.text.tokens import words
from codeloupe.text.wording import some_of

_NUMBER = re.compile(r"(?=.*\d)\S{1,20}(?: \S{1,8})?")
_SENTENCE_END = ("?", "？", ".", "。")
_LONGEST_SECTION = 120
_ROWS_NAMED = 8
_MARK = "X"
_ALTERNATIVES = re.compile(r"Y ?/ ?N|\w\w[\w ]{0,15}(?:[|/] ?(?:N/A|\w[\w ]{0,15}))+")
_ALTERNATIVE = re.compile(r"N/A|\w[\w ]*")
_ABOVE, _HEADING, _HIDDEN = "The header and above", "Headings and notes", "Hidden"
_NO_CELL = "No cell that can be filled in"


class Form:
    def __init__(self, grid: Grid, columns: Columns) -> None:
        self._grid, self._columns = grid, columns
        self._titles = column_titles(grid, columns.header_row)
        self._asking = column_index_from_string(columns.question)
        roles = {column_index_from_string(c): role for c, role in columns.answers.items()}
        self._roles = dict(sorted(roles.items()))
        self._ticks = [column for column, role in self._roles.items() if role is Role.TICK]
        self._rows = list(grid.texts) if roles else []
        below = (row for row in self._rows if row > columns.header_row)
        asked = [row for row in below if grid.at(row, self._asking).text]
        self._typed_lists = self._repeated_alternatives(asked)
        self._is_bold = fmean([grid.at(row, self._asking).stands_out for row in asked] or [0]) > 0.5
        self._numbering = self._numbering_column(asked)
        self._left_out: dict[str, list[str]] = defaultdict(list)
        self.questions = self._questions()

    @property
    def table(self) -> Table:
        used = {column for texts in self._grid.texts.values() for column in texts}
        last = max([*used, *self._roles, self._asking]) + 2
        titles = {get_column_letter(c): title for c, title in self._titles.items() if c <= last}
        left_out = tuple(
            f"{why}: row{'s' * (len(rows) > 1)} {some_of(rows, _ROWS_NAMED)}"
            for why, rows in self._left_out.items()
        )
        return Table(self._grid.name, self._columns, titles, len(self.questions), left_out)

    def edits(self, question: Question, values: Mapping[str, str]) -> Iterator[Edit]:
        for field in question.fields:
            if not (value := values.get(field.column)) or value == field.existing:
                continue
            if field.role is Role.TICK:
                yield from self._tick_edits(question.row, value)
                continue
            column = column_index_from_string(field.column)
            row = self._answer_row(question.row, column)
            text = self._grid.at(row, column).text
            if labels := boxes.labels(text):
                value = boxes.with_tick(text, labels.index(value))
            label = text if text.endswith(":") and not labels else ""
            yield Edit(self._grid.part, row, column, value, field.role is Role.CHOICE, label)

    def _tick_edits(self, row: int, chosen: str) -> Iterator[Edit]:
        for title, column in self._open_ticks(row).items():
            cell = self._grid.at(row, column)
            if boxes.states(cell.text):
                mark = boxes.with_tick(cell.text, 0 if title == chosen else None)
            else:
                mark = (cell.options or [_MARK])[0] if title == chosen else ""
            if mark != cell.text:
                yield Edit(self._grid.part, row, column, mark, is_choice=True)

    def _questions(self) -> list[Question]:
        grid, section = self._grid, self._grid.heading
        questions: list[Question] = []
        for row in self._rows:
            text = grid.at(row, self._asking).text
            if row in grid.hidden_rows:
                self._left_out[_HIDDEN].append(str(row))
            elif self._asking in self._roles and is_prompt(text) and row - 1 in grid.texts:
                continue
            elif row <= self._columns.header_row:
                self._left_out[_ABOVE].append(str(row))
                section = (row == self._columns.header_row and self._section(row)) or section
            elif not words(text) or self._is_heading(row):
                self._left_out[_HEADING].append(str(row))
                section = self._section(row) or section
            elif fields := tuple(self._fields(row)):
                number = grid.at(row, self._numbering).text
                where = {"id": f"{grid.name}!{row}", "table": grid.name, "section": section}
                questions.append(
                    Question(**where, row=row, number=number, text=text, fields=fields)
                )
            elif questions and self._shares_cells(row, questions[-1].row):
                questions[-1] = replace(questions[-1], text=f"{questions[-1].text} {text}")
            else:
                self._left_out[_NO_CELL].append(str(row))
        return questions

    def _shares_cells(self, row: int, above: int) -> bool:
        """Rows whose answer cells are merged get one answer."""
        return all(self._grid.at(row, c).merged_into == (above, c) for c in self._roles)

    def _is_heading(self, row: int) -> bool:
        """It runs across the answer columns, repeats their titles, or is bold and asks nothing."""
        cell = self._grid.at(row, self._asking)
        beside = {c: self._grid.at(row, c) for c in self._roles if c != self._asking}
        if beside and all(one.merged_into == (row, self._asking) for one in beside.values()):
            return True
        titles = (c for c, one in beside.items() if one.text and one.text == self._titles.get(c))
        if any(self._roles[column] is not Role.TICK for column in titles):
            return True
        if cell.text == self._titles.get(self._asking):
            return True
        return cell.stands_out and not self._is_bold and not cell.text.endswith(_SENTENCE_END)

    def _section(self, row: int) -> str:
        if self._grid.shown_at(row, self._asking).text == self._titles.get(self._asking) != "":
            return ""
        leading = (text for c, text in self._grid.texts[row].items() if c <= self._asking)
        return text if len(text := " ".join(leading)) <= _LONGEST_SECTION else ""

    def _numbering_column(self, asked: list[int]) -> int:
        """The column beside the questions with the most different numbers, or 0."""

        def numbers(column: int) -> int:
            texts = {self._grid.at(row, column).text for row in asked}
            return sum(bool(_NUMBER.fullmatch(text)) for text in texts)

        others = [c for c in self._titles if c != self._asking and c not in self._roles]
        best = max([c for c in others if c < self._asking] or others[:1], key=numbers, default=0)
        return best if numbers(best) >= len(asked) / 2 else 0

    def _repeated_alternatives(self, asked: list[int]) -> dict[str, tuple[str, ...]]:
        """Texts such as "Yes / No" that stand in several answer cells, with their options."""
        texts = Counter(self._grid.at(row, column).text for row in asked for column in self._roles)
        return {
            text: tuple(map(str.strip, _ALTERNATIVE.findall(text)))
            for text, count in texts.items()
            if count > 1 and _ALTERNATIVES.fullmatch(text)
        }

    def _fields(self, row: int) -> Iterator[Field]:
        """None where a formula gives the answer, as it does for one that another sheet asks for."""
        first = min(self._roles)
        if self._grid.at(self._answer_row(row, first), first).is_fixed:
            return
        if ticks := self._open_ticks(row):
            marked = (t for t, column in ticks.items() if _is_marked(self._grid.at(row, column)))
            yield Field(
                column=get_column_letter(self._ticks[0]),
                title=" / ".join(ticks),
                role=Role.TICK,
                options=tuple(ticks),
                existing=next(marked, ""),
            )
        for column, role in self._roles.items():
            at = self._answer_row(row, column)
            if role is not Role.TICK and self._is_writable(at, column):
                cell = self._grid.at(at, column)
                if at == row or is_prompt(cell.text):
                    yield self._field(column, role, cell)

    def _field(self, column: int, role: Role, cell: Cell) -> Field:
        options, existing = cell.options, "" if is_prompt(cell.text) else cell.text
        if labels := boxes.labels(cell.text):
            ticked = zip(labels, boxes.states(cell.text), strict=True)
            options, existing = labels, next((label for label, is_on in ticked if is_on), "")
        elif options is None and cell.text in self._typed_lists:
            options, existing = self._typed_lists[cell.text], ""
        letter = get_column_letter(column)
        title = "Answer" if column == self._asking else self._titles.get(column)
        return Field(
            column=letter,
            title=title or f"Column {letter}",
            role=role if options is None else Role.CHOICE,
            options=options or (),
            existing=existing,
            longest=cell.longest,
        )

    def _open_ticks(self, row: int) -> dict[str, int]:
        columns = (column for column in self._ticks if self._is_writable(row, column))
        return {self._titles.get(c) or get_column_letter(c): c for c in columns}

    def _answer_row(self, row: int, column: int) -> int:
        return row + (column == self._asking)

    def _is_writable(self, row: int, column: int) -> bool:
        cell = self._grid.cells.get((row, column))
        return cell is not None and not cell.is_fixed and cell.merged_into is None


def _is_marked(cell: Cell) -> bool:
    return any(states) if (states := boxes.states(cell.text)) else bool(cell.text)

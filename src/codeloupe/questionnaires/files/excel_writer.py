"""Writing answers into a workbook's cells, as text that can be read where it stands."""

import re
import textwrap
from collections.abc import Sequence
from copy import deepcopy
from zipfile import ZipFile

from openpyxl.utils.cell import get_column_letter

from codeloupe.questionnaires.files.excel_reader import numbered_cells, numbered_rows
from codeloupe.questionnaires.files.excel_rules import area_of
from codeloupe.questionnaires.files.grid import Edit
from codeloupe.questionnaires.files.package import (
    PRESERVE_SPACE,
    Node,
    append,
    main_part,
    new,
    parsed,
    with_parts,
)
from codeloupe.reading.documents.excel.package import PackagePart
from codeloupe.reading.documents.office.markup import is_on, name_of
from codeloupe.text.office import looks_like_a_formula

_READ_AS_A_CODE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
_USUAL_WIDTH, _USUAL_POINTS, _TALLEST_ROW = 8.43, 11.0, 409.0
_LINE_SPACING = 1.36


def write_cells(archive: ZipFile, edits: Sequence[Edit]) -> bytes:
    main = main_part(archive)
    changed = {part.path: parsed(part) for _, part in main.related("styles")}
    styles = _Styles(next(iter(changed.values()), None))
    for path in dict.fromkeys(edit.part for edit in edits):
        changed[path] = parsed(PackagePart(archive, path))
        sheet = _Sheet(changed[path], styles)
        for edit in edits:
            if edit.part == path:
                sheet.write(edit)
    changed[main.path] = _recalculating(parsed(main))
    return with_parts(archive, changed)


class _Styles:
    def __init__(self, stylesheet: Node | None) -> None:
        self._formats = None if stylesheet is None else stylesheet.find("{*}cellXfs")
        self._fonts = [] if stylesheet is None else stylesheet.findall("{*}fonts/{*}font")
        self._made: dict[tuple[int, bool, bool], int] = {}

    def points(self, index: int) -> float:
        if self._formats is None or not self._fonts:
            return _USUAL_POINTS
        size = self._fonts[int(self._formats[index].get("fontId", 0))].find("{*}sz")
        return _USUAL_POINTS if size is None else float(size.get("val"))

    def like(self, index: int, wraps: bool, is_quoted: bool) -> int:
        """The same look, wrapping if need be. A quoted cell stays text when someone edits it."""
        if self._formats is None:
            return index
        style = deepcopy(self._formats[index])
        alignment = style.find("{*}alignment")
        wraps = wraps and (alignment is None or not is_on(alignment.get("wrapText")))
        if not (wraps or is_quoted):
            return index
        if (key := (index, wraps, is_quoted)) not in self._made:
            if wraps:
                if alignment is None:
                    style.insert(0, alignment := new(style, "alignment"))
                alignment.set("wrapText", "1")
                style.set("applyAlignment", "1")
            if is_quoted:
                style.set("quotePrefix", "1")
            self._made[key] = len(self._formats)
            self._formats.append(style)
            self._formats.set("count", str(len(self._formats)))
        return self._made[key]


class _Sheet:
    def __init__(self, xml: Node, styles: _Styles) -> None:
        self._xml, self._styles = xml, styles
        self._rows: dict[int, Node] = dict(numbered_rows(xml))
        merged = (area_of(one.get("ref")) for one in xml.iterfind("{*}mergeCells/*"))
        self._merged = {(area.top, area.left): area for area in merged}
        defaults = xml.find("{*}sheetFormatPr")
        self._defaults = {} if defaults is None else dict(defaults.attrib)

    def write(self, edit: Edit) -> None:
        cell, text = self._cell(edit.row, edit.column), f"{edit.label}\n{edit.text}".strip()
        style = int(cell.get("s", 0))
        cell[:] = []
        for name in ("t", "vm", "cm"):
            cell.attrib.pop(name, None)
        if edit.is_choice and _WHOLE_NUMBER.fullmatch(text):  # the buyer's formulas add these up
            append(cell, "v").text = text
        elif text:
            cell.set("t", "inlineStr")
            held = append(append(cell, "is"), "t", PRESERVE_SPACE)
            held.text = _READ_AS_A_CODE.sub("_x005F_", text)
            wraps = self._make_room(edit, text, self._styles.points(style))
            cell.set("s", str(self._styles.like(style, wraps, looks_like_a_formula(text))))

    def _make_room(self, edit: Edit, text: str, points: float) -> bool:
        """Heighten a row that would not grow by itself. True if the text needs several lines."""
        area = self._merged.get((edit.row, edit.column))
        columns = range(edit.column, (area.right if area else edit.column) + 1)
        width = max(int(sum(map(self._width, columns)) * _USUAL_POINTS / points), 1)
        lines = sum(len(textwrap.wrap(line, width)) or 1 for line in text.split("\n"))
        row = self._rows[edit.row]
        is_fixed = area or row.get("ht") or is_on(self._defaults.get("customHeight"))
        needed = min(lines * points * _LINE_SPACING, _TALLEST_ROW)
        if lines > 1 and is_fixed and needed > float(row.get("ht", 0)):
            row.attrib.update({"ht": f"{needed:.1f}", "customHeight": "1"})
        return lines > 1

    def _width(self, column: int) -> float:
        usual = self._defaults.get("defaultColWidth", _USUAL_WIDTH)
        return float(self._column(column).get("width", usual))

    def _column(self, number: int) -> dict[str, str]:
        columns = self._xml.iterfind("{*}cols/*")
        around = (one for one in columns if int(one.get("min")) <= number <= int(one.get("max")))
        return next((dict(one.attrib) for one in around), {})

    def _cell(self, number: int, column: int) -> Node:
        """A cell that was never stored is made, with the style that it was shown in."""
        if number not in self._rows:
            for at, other in self._rows.items():
                other.set("r", str(at))
            above = self._rows[max(at for at in self._rows if at < number)]
            self._rows[number] = new(above, "row", {"r": str(number)})
            above.addnext(self._rows[number])
        row = self._rows[number]
        cells: dict[int, Node] = dict(numbered_cells(row))
        if column not in cells:
            own = row.get("s") if is_on(row.get("customFormat")) else None
            cells[column] = new(row, "c", {"s": own or self._column(column).get("style", "0")})
            row.insert(sum(at < column for at in cells), cells[column])
            row.attrib.pop("spans", None)
            for at, cell in cells.items():
                cell.set("r", f"{get_column_letter(at)}{number}")
            self._widen_dimension(number, column)
        return cells[column]

    def _widen_dimension(self, row: int, column: int) -> None:
        """Streaming readers look no further than this range."""
        for dimension in self._xml.iterfind("{*}dimension"):
            if not (area := area_of(dimension.get("ref"))).has(row, column):
                last = f"{get_column_letter(max(area.right, column))}{max(area.bottom, row)}"
                dimension.set("ref", f"A1:{last}")


def _recalculating(workbook: Node) -> Node:
    """The buyer's scores and hints depend on the answers, so Excel must work them out again."""
    if workbook.find("{*}calcPr") is None:
        before = [part for part in workbook if name_of(part) in _BEFORE_CALCULATION]
        before[-1].addnext(new(workbook, "calcPr"))
    workbook.find("{*}calcPr").set("fullCalcOnLoad", "1")
    return workbook

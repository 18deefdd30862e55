"""Writing answers into the cells of a Word file, in each cell's own formatting."""

from collections.abc import Sequence
from copy import deepcopy
from zipfile import ZipFile

from codeloupe.questionnaires.files import boxes
from codeloupe.questionnaires.files.grid import Edit
from codeloupe.questionnaires.files.package import (
    PRESERVE_SPACE,
    Node,
    append,
    main_part,
    named,
    new,
    parsed,
    with_parts,
)
from codeloupe.questionnaires.files.word_reader import (
    children,
    controls_of,
    list_entries,
    placed_cells,
    tables_of,
)
from codeloupe.reading.documents.office.markup import name_of

_NOT_TEXT = ("{*}drawing", "{*}pict", "{*}commentReference", "{*}footnoteReference")
_NOT_INHERITED = ("ins", "del", "moveFrom", "moveTo", "rPrChange", "vanish", "strike")


def write_cells(archive: ZipFile, edits: Sequence[Edit]) -> bytes:
    main = main_part(archive)
    document = parsed(main)
    cells = {
        (str(position), row, column): cell
        for position, table in enumerate(tables_of(document))
        for row, column, cell in placed_cells(table)
    }
    for edit in edits:
        cell = cells[edit.part, edit.row, edit.column]
        if not (edit.is_choice and _tick(cell, boxes.states(edit.text))):
            _write(cell, edit)
            _let_grow(next(cell.iterancestors("{*}tr")))
    return with_parts(archive, {main.path: document})


def _tick(cell: Node, states: Sequence[bool]) -> bool:
    """Set the cell's boxes where they stand. False if they are not characters of its text."""
    texts = [text for text in cell.iter("{*}t") if boxes.states(text.text or "")]
    if not states or sum(len(boxes.states(text.text)) for text in texts) != len(states):
        return False
    marks = iter(boxes.TICKED if state else boxes.EMPTY for state in states)
    for text in texts:
        text.text = boxes.BOX.sub(lambda _: next(marks), text.text)
        for control in text.iterancestors("{*}sdt"):
            for checked in control.iterfind("{*}sdtPr/{*}checkbox/{*}checked"):
                checked.set(named(checked, "val"), str(int(boxes.TICKED in text.text)))
    return True


def _write(cell: Node, edit: Edit) -> None:
    """Into the cell's content control if it has one, which then stays a control."""
    controls = [c for c in controls_of(cell) if c.find("{*}sdtPr/{*}checkbox") is None]
    control = next(filter(list_entries, controls), next(iter(controls), None))
    if control is None and edit.label:
        last = list(children(cell, "p"))[-1]
        last.addnext(paragraph := new(last, "p"))
        paragraph.extend(map(deepcopy, last.iterfind("{*}pPr")))
        paragraph.append(_run(cell, edit.text, None))
        return
    holder = cell if control is None else control.find("{*}sdtContent")
    paragraphs = list(holder.iter("{*}p"))
    look = _look(holder, control)
    for run in list(holder.iter("{*}r")):
        if next(run.iter(*_NOT_TEXT), None) is None:
            run.getparent().remove(run)
    for spare in paragraphs[1:]:
        if all(name_of(node) in ("pPr", "proofErr") for node in spare):
            spare.getparent().remove(spare)
    (paragraphs[0] if paragraphs else holder).append(_run(cell, edit.text, look))
    if control is not None:
        _mark_as_filled(control, edit.text)


def _look(holder: Node, control: Node | None) -> Node | None:
    """The formatting that typing there would get. A prompt's own is grey, so it is passed over."""
    if control is not None and control.find("{*}sdtPr/{*}showingPlcHdr") is not None:
        return control.find("{*}sdtPr/{*}rPr")
    run = next((run for run in holder.iter("{*}r") if run.find("{*}t") is not None), None)
    return holder.find(".//{*}pPr/{*}rPr") if run is None else run.find("{*}rPr")


def _run(beside: Node, text: str, look: Node | None) -> Node:
    run = new(beside, "r")
    if look is not None:
        append(run, "rPr").extend(deepcopy(s) for s in look if name_of(s) not in _NOT_INHERITED)
    for number, line in enumerate(text.split("\n")):
        if number:
            append(run, "br")
        append(run, "t", PRESERVE_SPACE).text = line
    return run


def _mark_as_filled(control: Node, text: str) -> None:
    """A control that is bound to stored data would show that data again on opening."""
    for setting in control.findall("{*}sdtPr/*"):
        if name_of(setting) in ("showingPlcHdr", "dataBinding"):
            setting.getparent().remove(setting)
        elif name_of(setting) in ("dropDownList", "comboBox"):
            setting.set(named(setting, "lastValue"), list_entries(control).get(text, text))
        elif name_of(setting) == "text" and "\n" in text:
            setting.set(named(setting, "multiLine"), "1")


def _let_grow(row: Node) -> None:
    for height in row.iterfind("{*}trPr/{*}trHeight"):
        if height.get(named(height, "hRule")) == "exact":
            height.set(named(height, "hRule"), "atLeast")

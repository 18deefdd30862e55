"""Each table of a Word file as a grid."""

from collections.abc import Iterator
from io import BytesIO

from docx.opc.package import OpcPackage
from docx.oxml.parser import parse_xml

from codeloupe.questionnaires.files.grid import Cell, Grid
from codeloupe.questionnaires.files.package import Node, named
from codeloupe.reading.documents.office.markup import name_of
from codeloupe.reading.documents.word.body import Body, Context
from codeloupe.reading.documents.word.reader import body_of, context_of

_WRAPPERS = ("sdt", "sdtContent", "customXml")
_MOST_COLUMNS = 63


def read_tables(file: BytesIO) -> list[Grid]:
    main = OpcPackage.open(file).main_document_part
    (content,) = parse_xml(main.blob).iterfind("{*}body")
    body, context = body_of(main), context_of(main)
    return [
        _grid(table, position, body, context._replace(table=table))
        for position, table in enumerate(tables_of(content))
    ]


def tables_of(document: Node) -> list[Node]:
    """Those in a text box are stored twice, so they are left out."""
    tables = document.iter("{*}tbl")
    return [table for table in tables if next(table.iterancestors("{*}txbxContent"), None) is None]


def children(parent: Node, name: str) -> Iterator[Node]:
    """Also those inside content controls."""
    for child in parent:
        if name_of(child) == name:
            yield child
        elif name_of(child) in _WRAPPERS:
            yield from children(child, name)


def placed_cells(table: Node) -> Iterator[tuple[int, int, Node]]:
    for number, row in enumerate(children(table, "tr"), 1):
        column = 1 + int(_setting(row, "{*}trPr/{*}gridBefore") or 0)
        for cell in children(row, "tc"):
            yield number, column, cell
            column += _span(cell)


def controls_of(cell: Node) -> list[Node]:
    """The content controls in a cell, or the one around it."""
    around = cell.getparent().getparent()
    return [around] if name_of(around) == "sdt" else list(cell.iter("{*}sdt"))


def list_entries(control: Node) -> dict[str, str]:
    """The stored value of each entry that is shown. The prompt to choose has none."""
    entries = control.iterfind("{*}sdtPr/*/{*}listItem")
    values = ((e.get(named(e, "displayText")), e.get(named(e, "value"))) for e in entries)
    return {shown or value: value for shown, value in values if value}


def _grid(table: Node, position: int, body: Body, context: Context) -> Grid:
    cells: dict[tuple[int, int], Cell] = {}
    for row, column, element in placed_cells(table):
        anchor = (row, column)
        if _setting(element, "{*}tcPr/{*}vMerge") in ("", "continue") and row > 1:
            anchor = cells.get((row - 1, column), Cell()).merged_into or (row - 1, column)
        for covered in range(column, column + _span(element)):
            cells[row, covered] = Cell(merged_into=anchor)
        if anchor == (row, column):
            last = column + _span(element) - 1
            cells[anchor] = _cell(element, body, context)._replace(last_column=last)
    rows = enumerate(children(table, "tr"), 1)
    deleted = frozenset(number for number, row in rows if row.find("{*}trPr/{*}del") is not None)
    above = (p for p in table.itersiblings("{*}p", preceding=True))
    heading = next((p.text.strip() for p in above if body.styles.heading_level(p) is not None), "")
    return Grid(f"Table {position + 1}", str(position), cells, hidden_rows=deleted, heading=heading)


def _cell(element: Node, body: Body, context: Context) -> Cell:
    controls = controls_of(element)
    text = " ".join(one.text for one in body.read(element, context) if not one.is_comment)
    if any(c.find("{*}sdtPr/{*}showingPlcHdr") is not None for c in controls if _is_around(c)):
        text = ""
    written = [p for p in children(element, "p") if p.find(".//{*}t") is not None]
    return Cell(
        text,
        stands_out=bool(written) and all(map(body.styles.is_bold, written)),
        options=next((tuple(found) for c in controls if (found := list_entries(c))), None),
        is_fixed=element.find(".//{*}tbl") is not None,
    )


def _is_around(control: Node) -> bool:
    return control.find("{*}sdtContent/{*}tc") is not None


def _span(cell: Node) -> int:
    return min(int(_setting(cell, "{*}tcPr/{*}gridSpan") or 1), _MOST_COLUMNS)


def _setting(element: Node, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else str(found.get(named(found, "val"), ""))

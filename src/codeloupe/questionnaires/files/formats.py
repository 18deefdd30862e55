"""Reading and writing a questionnaire by the ending of its name."""

from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import PurePath
from typing import NamedTuple
from zipfile import ZipFile

from codeloupe.errors import UnreadableError
from codeloupe.questionnaires.files import excel_reader, excel_writer, word_reader, word_writer
from codeloupe.questionnaires.files.grid import Edit, Grid
from codeloupe.reading.documents.office.package import office_package
from codeloupe.reading.model import ReadOptions


class _Format(NamedTuple):
    program: str
    read: Callable[[BytesIO], list[Grid]]
    write: Callable[[ZipFile, Sequence[Edit]], bytes]


_EXCEL = _Format("Excel", excel_reader.read_sheets, excel_writer.write_cells)
_FORMATS = {
    ".xlsx": _EXCEL,
    ".xlsm": _EXCEL,
    ".docx": _Format("Word", word_reader.read_tables, word_writer.write_cells),
}


def read_grids(file_name: str, data: bytes, options: ReadOptions) -> list[Grid]:
    ending = PurePath(file_name).suffix.lower()
    if ending not in _FORMATS:
        raise UnreadableError(
            f"{file_name} is not an Excel or Word file that can be filled in. "
            "Save it as .xlsx, .xlsm or .docx."
        )
    with office_package(data, options, _FORMATS[ending].program, ending) as file:
        return _FORMATS[ending].read(file)


def with_edits(file_name: str, data: bytes, edits: Sequence[Edit]) -> bytes:
    write = _FORMATS[PurePath(file_name).suffix.lower()].write
    return write(ZipFile(BytesIO(data)), edits) if edits else data

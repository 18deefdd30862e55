"""Document formats. Each is one module or folder here, and one row of `FORMATS`."""

from importlib import import_module
from typing import NamedTuple

from codeloupe.evidence import Unit
from codeloupe.reading.model import Reading, ReadOptions


class Format(NamedTuple):
    files: str
    """Patterns such as `*.pdf`, in lower case and separated by spaces."""
    unit: Unit
    """What a place in such a document is cited by."""
    module: str
    """The reader's module in this package. It is imported on first use: the libraries are large."""
    function: str

    def read(self, data: bytes, options: ReadOptions) -> Reading:
        reader = getattr(import_module(f"{__name__}.{self.module}"), self.function)
        reading: Reading = reader(data, options)
        return reading


FORMATS = {
    "pdf": Format("*.pdf", Unit.PAGE, "pdf.reader", "read_pdf"),
    "docx": Format("*.docx", Unit.HEADING, "word.reader", "read_word"),
    "pptx": Format("*.pptx", Unit.SLIDE, "powerpoint", "read_slides"),
    "xlsx": Format("*.xlsx *.xlsm", Unit.SHEET, "excel.reader", "read_workbook"),
    "csv": Format("*.csv *.tsv", Unit.SHEET, "csv_file", "read_csv"),
    "mail": Format("*.eml *.mht *.mhtml", Unit.HEADING, "mail", "read_mail"),
    # An HTML file is a document or code by its content: see `reading.html_kind`.
    "webpage": Format("", Unit.HEADING, "web_page", "read_web_page"),
}
"""By the name of the file type, which is stored in indexes and used in the `lang:` filter."""

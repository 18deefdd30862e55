"""The formats of each export. The pages, commands and routes offer whatever is listed here.

The command line imports this for `--help`, so it imports no feature.
"""

from enum import StrEnum
from typing import Self


class MapFormat(StrEnum):
    """A row is the format's name, its label in the menu, and how a download's name ends."""

    label: str
    file_name: str

    MARKDOWN = "markdown", "Onboarding guide (Markdown)", "onboarding.md"
    HTML = "html", "One file for teammates (HTML)", "map.html"
    MERMAID = "mermaid", "This diagram (Mermaid)", "map.mmd"
    PLANTUML = "plantuml", "C4 components (PlantUML)", "components.puml"

    def __new__(cls, value: str, label: str = "", file_name: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_, member.label, member.file_name = value, label, file_name
        return member


class FileFormat(StrEnum):
    """A row is the file's ending, its label on the page, and its media type."""

    label: str
    media_type: str

    def __new__(cls, value: str, label: str = "", media_type: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_, member.label, member.media_type = value, label, media_type
        return member


_OFFICE = "application/vnd.openxmlformats-officedocument"


class MatrixFormat(FileFormat):
    """Each value is the ending of the file's name."""

    EXCEL = "xlsx", "Excel", f"{_OFFICE}.spreadsheetml.sheet"
    CSV = "csv", "CSV", "text/csv"
    MARKDOWN = "md", "Markdown", "text/markdown"


class ComplianceFormat(FileFormat):
    """Each value is the ending of the file's name."""

    EXCEL = "xlsx", "Excel", f"{_OFFICE}.spreadsheetml.sheet"


class InventoryFormat(FileFormat):
    """Each value is the ending of the file's name."""

    CSV = "csv", "CSV", "text/csv"
    MARKDOWN = "md", "Markdown", "text/markdown"


class OutlineFormat(FileFormat):
    """Each value is the ending of the file's name."""

    WORD = "docx", "Word", f"{_OFFICE}.wordprocessingml.document"
    MARKDOWN = "md", "Markdown", "text/markdown"

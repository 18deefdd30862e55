"""Excel workbooks and CSV files, cited by sheet and row."""

from codeloupe.reading.documents.sheets.delimited import read_csv
from codeloupe.reading.documents.sheets.workbook import read_workbook

__all__ = ["read_csv", "read_workbook"]

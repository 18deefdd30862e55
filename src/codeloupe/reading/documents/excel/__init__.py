"""Excel workbooks, cited by sheet and row."""

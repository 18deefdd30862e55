"""Names that have moved."""

from codeloupe.text.diffs import FileChange, LineRange, parse_diff

__all__ = ["FileChange", "LineRange", "parse_diff"]

"""Which files the inventory is given to read."""

import re

from codeloupe.evidence import Unit
from codeloupe.reading.filetypes import Category, FileType

_OTHER_NAMES = re.compile(
    r"(?i)(?:^|/)(?:[^/]*requirements[^/]*\.(?:txt|in)|requirements/[^/]*|[^/]*\.env(?:\.[^/]*)?"
    r"|\.?(?:flask)?env(?:[._-][^/]*)?|[^/]*\.(?:lock|lockfile|cron|slnx?|fsproj|erb|xml\.dist)"
    r"|crontab|procfile\.\w+|packages\.config|\.rspec|\.justfile)$"
)


def is_inventoried(path: str, kind: FileType) -> bool:
    """Code and configuration, but no prose, documents or generated data."""
    if kind.category is Category.CODE:
        return kind.unit is Unit.LINES
    return kind.name in ("json", "xml", "yaml") or _OTHER_NAMES.search(path) is not None

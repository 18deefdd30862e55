"""The labels with which a requirement is handed to Plan. They say nothing about the change."""

import re
from collections.abc import Sequence

_IMPLEMENT, _RELATED, _MISSING = "Implement requirement", "Related code:", "Not in the code yet:"
_LABELS = re.compile(rf"^(?:{_IMPLEMENT} [^\n]{{1,80}}?:|{_RELATED}|{_MISSING}) ", re.MULTILINE)


def labelled_request(
    requirement_id: str, text: str, related: Sequence[str], missing: Sequence[str], note: str
) -> str:
    parts = (
        f"{_IMPLEMENT} {requirement_id}: {text}",
        f"{_RELATED} {', '.join(related)}" if related else "",
        f"{_MISSING} {', '.join(missing)}" if missing else "",
        note,
    )
    return "\n\n".join(filter(None, parts))


def without_labels(request: str) -> str:
    return _LABELS.sub("", request)

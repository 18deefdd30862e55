"""Requirements that a document still shows, but marks as no longer in force."""

import re

from codeloupe.text.patterns import either

_STATUS = either(
    r"deleted withdrawn removed cancell?ed obsolete superseded retired dropped de-?scoped "
    r"rejected struck void not_used no_longer_(?:required|needed|applicable) "
    r"(?:out[-\s]of|not_in)[-\s]scope"
)
_AS_A_STATUS = re.compile(rf"\W*{_STATUS}(?:\W*$|\s*[(:,–-]| (?:by|in|on|per|at)\b)", re.I)
_AS_A_MARK = re.compile(
    rf"^(?:\S+ ){{0,2}}\W*[\[(]{_STATUS}[\])]|\[{_STATUS}\]\W*$|[.] \({_STATUS}\)\W*$", re.I
)


def is_withdrawn_status(status: str) -> bool:
    """As in "Deleted" or "Superseded by R-9"."""
    return _AS_A_STATUS.match(status) is not None


def is_marked_withdrawn(text: str) -> bool:
    """As in "R-4 [Deleted] The system shall"."""
    return _AS_A_MARK.search(text) is not None

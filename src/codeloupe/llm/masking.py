"""Values that look like secrets are replaced before a prompt is sent. Lines keep their numbers."""

import re

MASK = "[masked]"

_KEY_BLOCK = re.compile(r"(PRIVATE KEY(?: BLOCK)?-----)(.{24,20000}?)(?=-----END|\Z)", re.DOTALL)
_KEY_LINE = re.compile(r"[A-Za-z0-9+/]{24,}=*")
# The prefixes by which providers make their keys recognisable, and JSON web tokens.
_ISSUED = re.compile(
    r"\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|gh[pousr]_\w{30,}|github_pat_\w{30,}"
    r"|glpat-[\w-]{20,}|gsk_\w{30,}|hf_[A-Za-z0-9]{30,}|npm_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}"
    r"|sk-(?=[\w-]{0,40}\d)[\w-]{20,}|[rs]k_(?:live|test)_\w{16,}|xox[abprs]-[\w-]{10,}"
    r"|SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,4000}\.eyJ[\w-]{8,}\.[\w-]{8,})"
)
_IN_ADDRESS = re.compile(r"(://[^\s/:@]{0,100}:)[^\s/@{$<%][^\s/@]{2,200}(?=@)")
_IN_HEADER = re.compile(r"\b((?:Bearer|Basic) )(?=[\w.~+/-]{0,40}\d)[\w.~+/-]{16,}=*")
_ASSIGNED = re.compile(
    r"""(?P<name>passw(?:or)?d|passphrase|pwd|secret|token|credential|(?:api|access|private|auth"""
    r"""|signing|encryption)[_-]?key)s?(?:[_-]?(?:key|value|base|\d+))?["'\]]{0,2}"""
    r"""(?:[ \t]*:[ \t]*\w{1,12}(?=[ \t]*=))?[ \t]*(?::=|=>|=|:|>|,(?=[ \t]*["']))[ \t]*"""
    r"""(?:b?(?P<quote>["'])(?P<quoted>[^\n"']{4,400})(?P=quote)"""
    r"""|(?P<bare>[^\s"'(),;<\[\]{}]{8,400})(?![^\s;,<]))""",
    re.IGNORECASE,
)
_WORDS_OR_REFERENCE = re.compile(r"[$%{<].*|[A-Z_]+|.*\s.*|[/.].*|https?:.*")
_NAME = re.compile(r"[A-Za-z_][A-Za-z_.:-]*\d?")


def masked(text: str) -> str:
    text = _KEY_BLOCK.sub(lambda key: key[1] + _KEY_LINE.sub(MASK, key[2]), text)
    text = _ISSUED.sub(MASK, text)
    for pattern in (_IN_ADDRESS, _IN_HEADER):
        text = pattern.sub(rf"\1{MASK}", text)
    return _ASSIGNED.sub(_without_value, text)


def _without_value(assignment: re.Match[str]) -> str:
    part = "quoted" if assignment["quoted"] else "bare"
    value = assignment[part]
    # A password may be a plain word. Elsewhere a word is more often a variable or a label.
    any_word = part == "quoted" and assignment["name"].lower().startswith("p")
    is_label = "passw" in value.lower() or not (any_word or len(value) >= 20 or value.isalnum())
    is_name = _NAME.fullmatch(value) and (part == "bare" or is_label or not any_word)
    if is_name or _WORDS_OR_REFERENCE.fullmatch(value):
        return assignment[0]
    start, end = (at - assignment.start() for at in assignment.span(part))
    return assignment[0][:start] + MASK + assignment[0][end:]

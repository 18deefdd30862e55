"""Files that hold credentials stay out. A key inside real source is blanked instead."""

import re

from codeloupe.reading.filetypes import Category, file_type

_CONFIGURATION = {"text", "json", "yaml", "toml", "ini", "properties", "terraform", "xml", "csv"}
_TEMPLATE = re.compile(r"(?<![a-z])(example|sample|template|dist|defaults)(?![a-z])")
# These patterns match the end of a lower-case path.
_ALWAYS = re.compile(
    r"/(\.env(rc)?([-_.~ ][^/]*)?|[^/]+\.env( \(\d+\))?|\.envs/.+|\.dev\.vars|[._]netrc|\.pgpass"
    r"|\.htpasswd|\.git-credentials|[^/]+\.tfstate(\.backup)?|master\.key)$"
)
_LIKELY = re.compile(
    r"/(\.(npmrc|pypirc|dockercfg|s3cfg)|kubeconfig|\.kube/config|\.docker/config\.json"
    r"|[^/]+\.tfvars|\.?(secrets?|credentials?)(\.[\w.]+)?)$"
)
_PERHAPS = re.compile(r"[/_.-](secrets?|credentials?|accesskeys)([-_. ][^/]*)?$")
_ASSIGNED = re.compile(
    rb"""(?:passw(?:or)?d|secret|token|auth|key)[\w-]{0,30}["']?[ \t]*[=:>][ \t]*["']?"""
    rb"""([^\s"'$<{\[%][^\s"'<]{5,4000})["',]*[ \t]*(?:[\r\n},#<]|\Z)""",
    re.IGNORECASE,
)
_CREDENTIAL_COLUMN = re.compile(rb"[^\n]*(secret|password)", re.IGNORECASE)
_A_LABEL = re.compile(rb"[A-Z][a-z]+|[^\x00-\x7f].*")
_RANDOM_LOOKING = re.compile(rb".*\d.*|[^-_./]{16,}")
# The header alone also appears in code that handles keys, so the key's body must follow.
_PRIVATE_KEY = re.compile(
    rb"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]|[\w-]{1,20}: [^\n]{0,80}\n){1,200}[A-Za-z0-9+/]{24}"
)
_KEY_BLOCK = re.compile(rb"(PRIVATE KEY(?: BLOCK)?-----)(.{24,20000}?)(?=-----END)", re.DOTALL)
_KEY_LINE = re.compile(rb"(\\[rn])?[A-Za-z0-9+/]{24,}=*")
_BLANK = b"[private key left out]"


def without_keys(path: str, data: bytes) -> bytes:
    """Blank the keys in code and prose, keeping every line where it is."""
    kind = file_type(path)
    is_source = kind.category is Category.CODE and kind.name not in _CONFIGURATION
    if not is_source and kind.name not in ("markdown", "rst"):
        return data
    return _KEY_BLOCK.sub(lambda key: key[1] + _KEY_LINE.sub(rb"\1" + _BLANK, key[2]), data)


def secret_reason(path: str, data: bytes) -> str:
    if _PRIVATE_KEY.search(data) or data.startswith(b"PuTTY-User-Key-File"):
        return "secret: it holds a private key"
    return "secret: it may hold passwords or keys" if _holds_credentials(path, data) else ""


def _holds_credentials(path: str, data: bytes) -> bool:
    kind, path = file_type(path).name, f"/{path.lower()}"
    if _TEMPLATE.search(path.rpartition("/")[2]):
        return False
    if _ALWAYS.search(path):
        return kind in _CONFIGURATION or kind == "bash"
    if kind not in _CONFIGURATION or not (_PERHAPS.search(path) or _LIKELY.search(path)):
        return False
    if kind == "csv":
        return bool(_CREDENTIAL_COLUMN.match(data))
    values = [value for value in _ASSIGNED.findall(data) if not _A_LABEL.fullmatch(value)]
    return any(_LIKELY.search(path) or _RANDOM_LOOKING.fullmatch(value) for value in values)

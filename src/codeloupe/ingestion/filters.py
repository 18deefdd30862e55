"""Why a folder or file is left out. A name is never enough to drop what git tracks."""

import codecs
import re
from collections.abc import Mapping

from codeloupe.ingestion.trees import Node
from codeloupe.reading.filetypes import Category, file_type

_BINARY_ENDINGS = frozenset(
    """7z a aar apk avi avif bin bmp bz2 class db dex dll dmg dylib egg eot exe flac gif gz heic ico
    icns iso jar jpeg jpg lib mkv mo mov mp3 mp4 npy npz o ogg onnx otf parquet pkl png psd pt pyc
    pyd rar rlib safetensors so sqlite sqlite3 tar tgz tif tiff ttf war wasm wav webm webp whl woff
    woff2 xz zst""".split()  # noqa: SIM905
)
_SAVE_AS = {"doc": "docx", "odt": "docx", "rtf": "docx", "ppt": "pptx", "odp": "pptx"}
_SAVE_AS |= {"xls": "xlsx", "xlsb": "xlsx", "ods": "xlsx"}

_MARKERS = {
    "pyvenv.cfg": "a Python virtual environment",
    "conda-meta": "a conda environment",
    "CACHEDIR.TAG": "a cache folder",
    ".cargo-checksum.json": "a vendored Rust package",
}
_TOOL_FOLDERS = {
    "node_modules": "vendored packages",
    "bower_components": "vendored packages",
    "site-packages": "vendored packages",
    "__pycache__": "a cache folder",
    "__MACOSX": "macOS archive metadata",
    ".hg": "version-control data",
    ".svn": "version-control data",
}
_VENDOR_FOLDER = re.compile(
    r"_?vendor(s|ed)?|(third|3rd)[-_]?party|node_modules|bower_components|pods", re.IGNORECASE
)
_VENDOR_LIST = re.compile(r"modules\.txt|autoload\.php|vendor\.txt|Manifest\.lock|.*\.dist-info")
_OWN_PACKAGE = re.compile(r"(.*[-_.])?(licen[sc]e|copying)([-_.].*)?|package\.json", re.IGNORECASE)

_ENV_FILE = re.compile(r"\.env(\..+)?|.+\.env|\.envrc")
_TEMPLATE = re.compile(r"\b(example|sample|template|dist|defaults)\b")
_CREDENTIAL_STORE = re.compile(r"[._]netrc|\.pgpass|\.htpasswd|\.git-credentials|.+\.tfstate")
_MAY_HOLD_CREDENTIALS = re.compile(
    r"\.(npmrc|pypirc|dockercfg|s3cfg)|kubeconfig|.+\.tfvars|\.?(.*[-_.])?(secrets?|credentials?)"
    r"([-_.][\w.-]*)?"
)
_CONFIGURATION = {"text", "json", "yaml", "toml", "ini", "properties", "terraform", "xml"}
_CREDENTIAL = re.compile(
    rb"""(?:passw(?:or)?d|secret|token|_auth|key)[\w-]{0,30}["']?[ \t]*[=:][ \t]*["']?"""
    rb"""[^\s"'$<{\[%][^\s"']{5,}["',]*[ \t]*(?:[\r\n},#]|\Z)""",
    re.IGNORECASE,
)
# The header alone also appears in code that handles keys, so the key's body must follow.
_PRIVATE_KEY = re.compile(
    rb"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]|[\w-]+: [^\n]{0,80}\n)+[A-Za-z0-9+/]{24}"
)
_MINIFIABLE = {"javascript", "css"}
_MINIFIED_LINE = 500


def folder_reason(name: str, children: Mapping[str, Node], tracked: bool) -> str:
    for marker, reason in _MARKERS.items():
        if marker in children:
            return reason
    if not tracked and name in _TOOL_FOLDERS:
        return _TOOL_FOLDERS[name]
    if _VENDOR_FOLDER.fullmatch(name) and _holds_packages(children):
        return "vendored packages"
    return ""


def _holds_packages(children: Mapping[str, Node]) -> bool:
    """Whether a package manager's list is here, or a package with its own licence or manifest."""
    if any(map(_VENDOR_LIST.fullmatch, children)):
        return True
    inner = (name for child in children.values() if child.is_folder for name in child.children())
    return any(
        _OWN_PACKAGE.fullmatch(name) and file_type(name).category is not Category.CODE
        for name in (*children, *inner)
    )


def format_reason(name: str) -> str:
    """Name the formats that no reader knows, without opening the file."""
    ending = name.rpartition(".")[2].lower() if "." in name else ""
    if ending in _SAVE_AS:
        return f".{ending} files are not read; save it as .{_SAVE_AS[ending]} or PDF"
    if name.startswith("~$") and file_type(name).category is Category.DOCUMENT:
        return "Office's lock file for an open document"
    return "binary file" if ending in _BINARY_ENDINGS else ""


def content_reason(name: str, data: bytes, tracked: bool) -> str:
    kind = file_type(name)
    if kind.category is Category.DOCUMENT:
        return ""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.replace(b"\0", b"")  # the evidence below is all ASCII
    elif not kind.known and b"\0" in data:
        return "binary file"
    name = name.lower()
    if _PRIVATE_KEY.search(data) or data.startswith(b"PuTTY-User-Key-File"):
        return "secret: it holds a private key"
    if kind.name in _CONFIGURATION and _holds_credentials(name, data):
        return "secret: it may hold passwords or keys"
    if name.endswith(".map") and b'"mappings"' in data:
        return "the source map of a minified bundle"
    if kind.name in _MINIFIABLE and (_is_minified(data) or (".min." in name and not tracked)):
        return "minified bundle"
    return ""


def _holds_credentials(name: str, data: bytes) -> bool:
    if _TEMPLATE.search(name):
        return False
    if _ENV_FILE.fullmatch(name) or _CREDENTIAL_STORE.fullmatch(name):
        return True
    return bool(_MAY_HOLD_CREDENTIALS.fullmatch(name) and _CREDENTIAL.search(data))


def _is_minified(data: bytes) -> bool:
    """Mostly long lines that are dense with statements. One long string or table is not that."""
    long = b"".join(line for line in data.splitlines() if len(line) > _MINIFIED_LINE)
    statements = sum(map(long.count, b";({"))
    return len(long) > len(data) / 2 and statements > len(long) / 100 > long.count(b" ") / 12

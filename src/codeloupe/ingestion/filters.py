"""Why a folder or file is left out. A name is never enough to drop what git tracks."""

import codecs
import re
from collections.abc import Mapping

from codeloupe.ingestion.secrets_filter import secret_reason
from codeloupe.ingestion.trees import TreeEntry
from codeloupe.reading.filetypes import Category, file_type

_BINARY_ENDINGS = frozenset(
    """7z aar apk avi avif bmp bz2 class dex dll dmg dylib egg eot exe flac gif gz heic ico icns iso
    jar jpeg jpg mkv mov mp3 mp4 npy npz ogg onnx otf parquet pkl png psd pyc pyd rar rlib
    safetensors so sqlite sqlite3 tar tgz tif tiff ttf war wasm wav webm webp whl woff woff2 xz
    zst""".split()  # noqa: SIM905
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
_LICENCE = re.compile(r"(?i:licen[sc]e|copying)([-_.].*)?|.*[-_.]LICEN[SC]E(\.\w+)?")
_LFS_POINTER = b"version https://git-lfs."
_MINIFIABLE = {"javascript", "css"}
_MINIFIED_LINE = 500


def folder_reason(name: str, children: Mapping[str, TreeEntry], tracked: bool) -> str:
    for marker, reason in _MARKERS.items():
        if marker in children:
            return reason
    if not tracked and name in _TOOL_FOLDERS:
        return _TOOL_FOLDERS[name]
    if _VENDOR_FOLDER.fullmatch(name) and _holds_packages(name, children):
        return "vendored packages"
    return ""


def _holds_packages(name: str, children: Mapping[str, TreeEntry]) -> bool:
    """Whether a package manager's list is here, or a package with a licence of its own."""
    if any(map(_VENDOR_LIST.fullmatch, children)):
        return True
    inner = [name for child in children.values() if child.is_folder for name in child.children()]
    if name in _TOOL_FOLDERS and "package.json" in inner:
        return True
    return any(_LICENCE.fullmatch(n) and file_type(n).category is not Category.CODE for n in inner)


def format_reason(name: str) -> str:
    """Name the formats that no reader knows, without opening the file."""
    ending = name.rpartition(".")[2].lower() if "." in name else ""
    if ending in _SAVE_AS:
        return f".{ending} files are not read; save it as .{_SAVE_AS[ending]} or PDF"
    if name.startswith("~$") and file_type(name).category is Category.DOCUMENT:
        return "Office's lock file for an open document"
    return "binary file" if ending in _BINARY_ENDINGS else ""


def content_reason(path: str, data: bytes, tracked: bool) -> str:
    kind, name = file_type(path), path.rpartition("/")[2].lower()
    if data.startswith(_LFS_POINTER):
        return "a Git LFS pointer; fetch the file with `git lfs pull` and ingest that folder"
    if kind.category is Category.DOCUMENT and kind.name not in ("csv", "mail"):
        return ""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.replace(b"\0", b"")  # the evidence below is all ASCII
    elif not kind.known and b"\0" in data:
        return "binary file"
    if reason := secret_reason(path, data):
        return reason
    if name.endswith(".map") and b'"mappings"' in data:
        return "the source map of a minified bundle"
    if kind.name in _MINIFIABLE and (_is_minified(data) or (".min." in name and not tracked)):
        return "minified bundle"
    return ""


def _is_minified(data: bytes) -> bool:
    """Mostly long lines that are dense with statements. One long string or table is not that."""
    long = b"".join(line for line in data.splitlines() if len(line) > _MINIFIED_LINE)
    statements = sum(map(long.count, b";({"))
    return len(long) > len(data) / 2 and statements > len(long) / 100 > long.count(b" ") / 12

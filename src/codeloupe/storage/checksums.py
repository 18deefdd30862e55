"""A checksum for each file of a generation, so that damage is found before it is believed."""

import json
from pathlib import Path

import xxhash

_FILE = "checksums.json"
_BLOCK = 1 << 20


def seal(folder: Path) -> None:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    sums = {file.relative_to(folder).as_posix(): _checksum(file) for file in files}
    (folder / _FILE).write_text(json.dumps(sums), encoding="utf-8")


def verify(folder: Path, originals: bool) -> None:
    """Raise ValueError or OSError on damage. The kept PDFs can be large, so they are optional."""
    for name, checksum in json.loads((folder / _FILE).read_bytes()).items():
        if (originals or not name.endswith(".pdf")) and _checksum(folder / name) != checksum:
            raise ValueError(f"{name} is not as it was written")


def _checksum(file: Path) -> str:
    digest = xxhash.xxh3_64()
    with file.open("rb") as opened:
        while block := opened.read(_BLOCK):
            digest.update(block)
    return digest.hexdigest()

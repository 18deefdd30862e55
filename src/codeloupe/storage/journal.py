"""Records of work in progress, from which the next start can finish or undo what a kill left."""

import os
import uuid
from pathlib import Path

from codeloupe.storage.home import SourceFolder

APPLY, REMOVAL = "apply", "removal"


def entry_file(home: Path, kind: str, key: str) -> Path:
    return home / "journal" / f"{key}.{kind}"


def entries(home: Path, kind: str) -> list[Path]:
    """An entry whose lock is free belongs to a process that died."""
    return sorted((home / "journal").glob(f"*.{kind}"))


def write_synced(file: Path, data: bytes) -> None:
    with file.open("wb") as opened:
        opened.write(data)
        opened.flush()
        os.fsync(opened.fileno())


def write_atomically(file: Path, data: bytes, owner: SourceFolder) -> None:
    """The temporary file is in the source's folder, so a leftover is erased with the source."""
    partial = owner.root / f"{uuid.uuid4().hex}.partial"
    for folder in (file.parent, partial.parent):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        write_synced(partial, data)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)

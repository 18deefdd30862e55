"""Leases: a published folder is deleted only when no reader in any process holds one."""

import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout


class Lease:
    """A lock file beside the folder. The system frees it if the reader dies."""

    def __init__(self, folder: Path) -> None:
        self._file = folder.with_name(f"{folder.name}.{uuid.uuid4().hex}.lease")
        self._lock = FileLock(self._file, thread_local=False)
        with suppress(OSError):  # a full or read-only disk must not stop a reader
            self._lock.acquire()

    def release(self) -> None:
        self._lock.release()
        with suppress(OSError):
            self._file.unlink()


def delete_if_unused(folder: Path) -> None:
    """Delete a folder that is no longer published. Whatever resists is tried again next time."""
    for file in folder.parent.glob(f"{folder.name}.*.lease"):
        try:
            with FileLock(file, timeout=0):
                pass
            file.unlink(missing_ok=True)
        except (Timeout, OSError):
            return
    shutil.rmtree(folder, ignore_errors=True)

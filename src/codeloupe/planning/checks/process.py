"""Runs one shell command, with limits on its time and on the output that is kept."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

_KEPT_BYTES = 500_000  # from each end
_POLL_SECONDS = 0.2
_DRAIN_SECONDS = 2


@dataclass(frozen=True)
class CommandResult:
    exit_code: int | None
    output: str
    seconds: float


def run_command(
    command: str,
    folder: Path,
    environment: Mapping[str, str],
    seconds: float,
    check_stop: Callable[[], None],
) -> CommandResult:
    """Nothing that the command starts outlives this call. `check_stop` raises to end it early."""
    began, flags = time.monotonic(), 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
    process = psutil.Popen(
        command,
        shell=True,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        creationflags=flags,
        start_new_session=True,
    )
    output = _Output(process.stdout)
    descendants: set[psutil.Process] = set()
    exit_code = None
    try:
        while exit_code is None and time.monotonic() - began < seconds:
            check_stop()
            descendants |= _descendants(process)  # noted now, since an orphan cannot be traced
            with suppress(psutil.TimeoutExpired):
                ended = process.wait(_POLL_SECONDS)  # an enum, after a signal
                exit_code = None if ended is None else int(ended)
    finally:
        _end(process, descendants | _descendants(process))
    return CommandResult(exit_code, output.text(), time.monotonic() - began)


def _descendants(process: psutil.Process) -> set[psutil.Process]:
    with suppress(psutil.Error):
        return set(process.children(recursive=True))
    return set()


def _end(process: psutil.Process, descendants: set[psutil.Process]) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    for member in (process, *descendants):
        with suppress(psutil.Error):
            member.kill()
    process.wait()


class _Output:
    """Drains a pipe, keeping its beginning and its end."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._head, self._tail, self._dropped = bytearray(), bytearray(), False
        self._reader = threading.Thread(target=self._drain, args=(pipe,), daemon=True)
        self._reader.start()

    def text(self) -> str:
        self._reader.join(_DRAIN_SECONDS)
        gap = b"\n[output left out]\n" if self._dropped else b""
        return (self._head + gap + self._tail).decode(errors="replace")

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 65536):
                if len(self._head) < _KEPT_BYTES:
                    self._head += chunk
                    continue
                self._tail += chunk
                self._dropped |= len(self._tail) > _KEPT_BYTES
                del self._tail[:-_KEPT_BYTES]

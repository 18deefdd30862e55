"""Run git with no way to ask a question, and with a time limit on all that it starts."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from codeloupe.errors import CodeloupeError
from codeloupe.jobs import POLL_SECONDS, check_cancelled

# Set when Codeloupe itself runs under git, as in a hook. They would point at another repository.
_REPOSITORY_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_WORK_TREE",
)
_PROMPT_VARIABLES = ("GIT_ASKPASS", "SSH_ASKPASS")
_ENVIRONMENT = {
    "GCM_INTERACTIVE": "never",
    "GIT_TERMINAL_PROMPT": "0",
    "SSH_ASKPASS_REQUIRE": "never",
    # Failures are recognised by their English wording.
    "LANGUAGE": "en",
    "LC_ALL": "C",
}
_CONFIGURATION = (
    "core.askPass=",
    "core.fsmonitor=",
    f"core.hooksPath={os.devnull}",
    "core.longpaths=true",
    "credential.interactive=false",
)


class GitMissingError(CodeloupeError):
    """git cannot be started."""


@dataclass(frozen=True)
class Outcome:
    succeeded: bool
    output: str
    errors: str = field(repr=False)


@dataclass(frozen=True)
class Git:
    """Runs commands in one folder. They share one deadline, on the monotonic clock."""

    folder: Path
    deadline: float
    protocols: str = "none"
    environment: Mapping[str, str] = field(default_factory=dict)

    def run(
        self, *arguments: str, configuration: Sequence[str] = (), cancellable: bool = False
    ) -> Outcome:
        """Run one command. Raises TimeoutError at the deadline.

        Only a command whose half-done work is thrown away should be `cancellable`.
        """
        options = [word for pair in (*_CONFIGURATION, *configuration) for word in ("-c", pair)]
        command = ["-C", str(self.folder), *options, *arguments]
        # Files, not pipes: a shared ssh connection outlives git and would hold a pipe open.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            process = _start(command, self._variables(), output.fileno(), errors.fileno())
            try:
                while not _has_ended(process):
                    if cancellable:
                        check_cancelled()
                    if time.monotonic() > self.deadline:
                        raise TimeoutError
            finally:
                if process.returncode is None:
                    _end_tree(process)
            output.seek(0)
            errors.seek(0)
            return Outcome(
                process.returncode == 0,
                output.read().decode(errors="surrogateescape"),
                errors.read().decode(errors="replace"),
            )

    def _variables(self) -> dict[str, str]:
        dropped = _REPOSITORY_VARIABLES + _PROMPT_VARIABLES
        inherited = {name: value for name, value in os.environ.items() if name not in dropped}
        allowed = {"GIT_ALLOW_PROTOCOL": self.protocols}
        return {**inherited, **_ENVIRONMENT, **allowed, **self.environment}


def _start(
    arguments: Sequence[str], variables: Mapping[str, str], output: int, errors: int
) -> subprocess.Popen[bytes]:
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
    try:
        return subprocess.Popen(
            [shutil.which("git") or "git", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            env=variables,
            creationflags=flags,
            # No terminal to prompt on, and one process group to end.
            start_new_session=True,
        )
    except (FileNotFoundError, PermissionError):
        raise GitMissingError(
            "git is not installed, or not on the PATH. Install it, or download the repository "
            "and add its folder."
        ) from None


def _has_ended(process: subprocess.Popen[bytes]) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(POLL_SECONDS)
    return process.returncode is not None


def _end_tree(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            command = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
            subprocess.run(command, capture_output=True, check=False)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()

"""Set up .venv if needed, then start the app or the tests.

python scripts/run.py app [streamlit options]
python scripts/run.py test [pytest options]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
COMMANDS = {"app": ["streamlit", "run", "app.py"], "test": ["pytest"]}
OLDEST_PYTHON = (3, 11)


def install_if_changed() -> None:
    # The folder counts too: an editable install points at it, so a moved clone installs again.
    inputs = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    wanted = hashlib.sha256(b"".join([*inputs, bytes(ROOT)])).hexdigest()
    stamp = VENV / "installed.sha256"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv. The first time takes a few minutes.", flush=True)
    uv = shutil.which("uv")  # many times faster, where it is installed
    venv.create(VENV, with_pip=not uv, symlinks=os.name != "nt")
    with_uv = [str(uv), "pip", "install", "--python", str(PYTHON)]
    install = with_uv if uv else [str(PYTHON), "-m", "pip", "install"]
    for arguments in (["-r", "requirements.txt"], ["-e", "."]):
        if subprocess.call([*install, "-q", "--no-deps", *arguments], cwd=ROOT):
            sys.exit("The installation failed. Fix the cause shown above and run this again.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Codeloupe needs Python 3.11 or newer. This is {sys.version.split()[0]}.")
    if not arguments or arguments[0] not in COMMANDS:
        sys.exit(__doc__)
    install_if_changed()
    command = [str(PYTHON), "-m", *COMMANDS[arguments[0]], *arguments[1:]]
    os.chdir(ROOT)
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that signals reach the app itself
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

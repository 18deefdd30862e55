"""The command line. `codeloupe` opens the app; the two root scripts print through this package."""

import os
import sys
from pathlib import Path


def main() -> None:
    """Start the app. Arguments go to Streamlit, such as `--server.port 8600`."""
    from streamlit.web.cli import main as streamlit

    from codeloupe.ui import MAIN_SCRIPT

    if home := os.environ.get("CODELOUPE_HOME"):
        os.environ["CODELOUPE_HOME"] = str(Path(home).expanduser().resolve())
    # Streamlit reads configuration from the working folder, which may be a stranger's repository.
    os.chdir(Path.home())
    streamlit(["run", str(MAIN_SCRIPT.with_name("launcher.py")), *sys.argv[1:]])

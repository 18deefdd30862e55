"""The Streamlit pages. They show what the workbench returns and hold no logic."""

from pathlib import Path

MAIN_SCRIPT = Path(__file__).with_name("main.py")
STATIC = Path(__file__).with_name("static")

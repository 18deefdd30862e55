"""`streamlit run app.py` starts Codeloupe."""

from pathlib import Path

import streamlit as st

from codeloupe.settings import adopt_env_file
from codeloupe.ui import MAIN_SCRIPT

adopt_env_file(Path(__file__).with_name(".env"))

# Streamlit finds this assignment by parsing the file, so it cannot be imported from elsewhere.
app = st.App(MAIN_SCRIPT)

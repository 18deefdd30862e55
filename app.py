"""`streamlit run app.py` starts Codeloupe: the pages and the HTTP API, on one port."""

from pathlib import Path

import streamlit as st

from codeloupe.interfaces.ui import MAIN_SCRIPT
from codeloupe.interfaces.ui.serving import guarded_api
from codeloupe.settings import adopt_env_file

adopt_env_file(Path(__file__).with_name(".env"))

# Streamlit finds this assignment by parsing the file, so it cannot be imported from elsewhere.
app = st.App(MAIN_SCRIPT, **guarded_api())

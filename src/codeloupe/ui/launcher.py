"""What the `codeloupe` command has Streamlit run."""

import streamlit as st

from codeloupe.ui import MAIN_SCRIPT
from codeloupe.ui.serving import guarded_api

app = st.App(MAIN_SCRIPT, **guarded_api())

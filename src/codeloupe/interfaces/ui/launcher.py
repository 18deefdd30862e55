"""What the `codeloupe` command has Streamlit run."""

import streamlit as st

from codeloupe.interfaces.ui import MAIN_SCRIPT
from codeloupe.interfaces.ui.serving import guarded_api

app = st.App(MAIN_SCRIPT, **guarded_api())

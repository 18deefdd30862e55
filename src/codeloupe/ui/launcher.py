"""What the `codeloupe` command has Streamlit run."""

import streamlit as st

from codeloupe.ui import MAIN_SCRIPT

app = st.App(MAIN_SCRIPT)

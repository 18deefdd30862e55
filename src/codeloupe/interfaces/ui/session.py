"""The one workbench that every browser tab and the HTTP API share."""

from pathlib import Path

import streamlit as st

from codeloupe.settings import default_home
from codeloupe.workbench import Workbench


@st.cache_resource(show_spinner=False, on_release=Workbench.close)
def _workbench(home: Path) -> Workbench:
    return Workbench(home)


def workbench() -> Workbench:
    return _workbench(default_home())


def has_model() -> bool:
    return workbench().configuration.has_model()

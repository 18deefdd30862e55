"""The one workbench that every browser tab and the HTTP API share."""

from pathlib import Path

import streamlit as st

from codeloupe.app.application import Application
from codeloupe.settings import default_home
from codeloupe.workbench import Workbench, services_of


@st.cache_resource(show_spinner=False, on_release=Workbench.close)
def _workbench(home: Path) -> Workbench:
    return Workbench(home)


def workbench() -> Workbench:
    return _workbench(default_home())


def services() -> Application:
    return services_of(workbench())


def has_model() -> bool:
    return workbench().configuration.has_model()

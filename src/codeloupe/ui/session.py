"""The one workbench that every browser tab shares."""

from pathlib import Path

import streamlit as st

from codeloupe.services import Services
from codeloupe.settings import default_home
from codeloupe.workbench import Workbench, services_of


@st.cache_resource(show_spinner=False, on_release=Workbench.close)
def _workbench(home: Path) -> Workbench:
    return Workbench(home)


def services() -> Services:
    return services_of(_workbench(default_home()))

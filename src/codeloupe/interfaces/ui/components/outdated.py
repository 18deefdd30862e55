"""The offer to update a source whose cited files have changed on disk."""

from collections.abc import Iterable, Sequence

import streamlit as st

from codeloupe.app.files import Outdated
from codeloupe.evidence import Place
from codeloupe.interfaces.ui.components.messages import show_warnings, showing_errors
from codeloupe.interfaces.ui.components.widgets import literal
from codeloupe.interfaces.ui.session import workbench


def outdated_among(cited: Iterable[Place]) -> list[Outdated]:
    return workbench().files.outdated(cited)


def offer_update(
    found: Sequence[Outdated], key: str, notices: Iterable[str] = (), then: str = ""
) -> bool:
    """Show the notices and a button. True once it was pressed and the sources are up to date."""
    show_warnings(dict.fromkeys([*notices, *(one.notice for one in found)]))
    names = [one.source for one in found]
    label = literal(f"Update {', '.join(names)}{then}")
    if names and st.button(label, key=f"outdated-{key}", icon=":material/update:"):
        with showing_errors(), st.spinner("Updating"):
            workbench().ingestion.update(*names)
            return True
    return False

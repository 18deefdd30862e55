"""A table in which a click on any cell chooses that cell's row."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

_HEADER_PIXELS = 38


def clickable_table(
    rows: Sequence[Mapping[str, object]],
    on_click: Callable[[int], None],
    *,
    key: str,
    row_pixels: int,
    rows_in_view: int,
    column_config: Mapping[str, Any],
    placeholder: str | None = None,
) -> None:
    """`on_click` is given the row's index. `placeholder` is shown in an empty cell."""

    def clicked() -> None:
        for row, _ in st.session_state[key]["selection"]["cells"]:
            on_click(row)

    st.dataframe(
        rows,
        key=key,
        hide_index=True,
        placeholder=placeholder,
        on_select=clicked,
        selection_mode="single-cell",
        row_height=row_pixels,
        height=min(len(rows), rows_in_view) * row_pixels + _HEADER_PIXELS,
        column_config=dict(column_config),
    )

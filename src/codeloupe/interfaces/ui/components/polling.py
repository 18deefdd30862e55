"""Parts of a page that redraw on a timer. Use this in place of `st.fragment(run_every=...)`.

On a busy machine a timer's request can arrive after the page was drawn again. If Streamlit runs
it, it draws at a position that the browser lacks, or drops output that the rest of the page is
counted from. The browser then fails with "Bad delta path index", and stays white.
"""

import uuid
from collections.abc import Callable
from typing import ParamSpec

import streamlit as st

_Arguments = ParamSpec("_Arguments")


def every(seconds: float) -> Callable[[Callable[_Arguments, None]], Callable[_Arguments, None]]:
    def decorate(draw: Callable[_Arguments, None]) -> Callable[_Arguments, None]:
        def show(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> None:
            def fragment() -> None:
                draw(*args, **kwargs)

            # A fragment's id comes from its name. With a new one, earlier timers are ignored.
            fragment.__qualname__ = uuid.uuid4().hex
            with st.container():  # holds the position, whatever becomes of the fragment's output
                st.fragment(fragment, run_every=seconds)()

        return show

    return decorate

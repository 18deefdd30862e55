"""Ending a page early. Use this in place of `st.stop()`.

Streamlit forgets the last run's fragments only when a script returns. After `st.stop()` it still
runs a timer's late request, which draws at a position that the browser has since removed. The
browser then fails with "Bad delta path index", and stays white.
"""

from typing import NoReturn


class PageEnded(Exception):  # noqa: N818
    """`main.py` catches it, so that the script returns."""


def end_page() -> NoReturn:
    raise PageEnded

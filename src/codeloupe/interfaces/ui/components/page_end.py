"""Ending a page early. Use this in place of `st.stop()`.

Streamlit forgets the last run's fragments only when a script returns. After `st.stop()` it would
still run a late request for one, which can blank the page: see `polling.py`.
"""

from typing import NoReturn


class PageEnded(Exception):  # noqa: N818
    """`main.py` catches it, so that the script returns."""


def end_page() -> NoReturn:
    raise PageEnded

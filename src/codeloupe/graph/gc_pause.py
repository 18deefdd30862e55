"""Keep the cycle collector from rescanning the many objects that a graph is built of."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that allocates much and frees little. It also serves as a decorator."""
    # Only who switched it off switches it on, so that two threads cannot leave it off.
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

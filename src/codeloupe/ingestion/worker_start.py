"""What each worker process does first."""

import gc
import os
import threading
import time


def prepare(parent: int) -> None:
    gc.disable()  # automatic collection slows parsing, and loky collects between tasks anyway
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _leave_with(parent: int) -> None:
    """A worker that is sending a result to a killed app would wait for ever."""
    if os.getppid() != parent:  # started through a launcher, as in a Windows environment
        return
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)

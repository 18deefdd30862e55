"""A limit on how often each client may do something."""

import math
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable

_WINDOW_SECONDS = 60


class RateLimit:
    def __init__(self, a_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._a_minute = a_minute
        self._clock = clock
        self._times: OrderedDict[str, deque[float]] = OrderedDict()  # the longest idle first
        self._lock = threading.Lock()

    def seconds_to_wait(self, client: str) -> int:
        """Zero admits the client and counts it. A refusal is not counted."""
        with self._lock:
            now = self._clock()
            expired = now - _WINDOW_SECONDS
            while self._times and next(iter(self._times.values()))[-1] <= expired:
                self._times.popitem(last=False)
            times = self._times.setdefault(client, deque(maxlen=self._a_minute))
            if len(times) == self._a_minute and times[0] > expired:
                return math.ceil(times[0] - expired)
            times.append(now)
            self._times.move_to_end(client)
            return 0

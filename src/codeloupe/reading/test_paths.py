"""Which files are tests, judged by their paths."""

import re
from functools import lru_cache

TEST_PATH = re.compile(
    r"(?:^|/)(?i:(?:[\w.]+[-_.])?tests?|__tests__|__mocks__|testdata|fixtures|e2e|test[-_]\w+)/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$"
    r"|(?:[._-](?:test|spec)s?|[a-z\d](?:Tests?|Spec))\.\w+$"
)


@lru_cache(maxsize=16384)
def is_test_path(path: str) -> bool:
    return TEST_PATH.search(path) is not None

import io
import json
import sys
from typing import NamedTuple

import pytest

from codeloupe.interfaces.cli import main


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(capsys, monkeypatch):
    """The command's own `main`, in this process. `test_process.py` starts real ones."""
    monkeypatch.setenv("CODELOUPE_EMBEDDINGS", "false")

    def run_one(*arguments, stdin=b"", is_terminal=False):
        monkeypatch.setattr(sys, "argv", ["codeloupe", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        sys.stdin.isatty = lambda: is_terminal
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code, *capsys.readouterr())

    return run_one

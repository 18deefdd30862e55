import pytest

from tests.support.files import write

LIBRARY = {
    "security.md": "# Security\n\nBackups are encrypted with AES-256 before they leave the site."
    "\n\n# Support\n\nWe answer critical incidents within 15 minutes.\n",
    "sessions.py": 'SESSION_MINUTES = 20\n\n\ndef expire_session(idle):\n    """Idle sessions '
    'expire."""\n    return idle > SESSION_MINUTES\n',
}


@pytest.fixture
def forms(bench):
    return bench.questionnaires


@pytest.fixture
def library(bench, tmp_path):
    """The folder of the source "ours"."""
    bench.ingest(folder := write(tmp_path / "ours", LIBRARY))
    return folder

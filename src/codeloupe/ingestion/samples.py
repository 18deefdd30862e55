"""The fictional first-run material."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_IN_WHEEL = _PACKAGE / "sample_library"
LIBRARY = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent.parent / "sample_repos" / "library"
QUESTIONNAIRE = LIBRARY / "supplier-questionnaire.xlsx"
"""It is in no folder, since its questions must not be indexed as evidence."""


def sample_folders() -> list[Path]:
    """Each becomes one source."""
    return sorted(folder for folder in LIBRARY.iterdir() if folder.is_dir())

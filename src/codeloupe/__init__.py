"""Codeloupe: understand code and documents, with every statement cited."""

import os
from typing import TYPE_CHECKING

from codeloupe.errors import CodeloupeError

if TYPE_CHECKING:
    from codeloupe.workbench import Workbench

__all__ = ["CodeloupeError", "Workbench"]

# These libraries report usage unless told otherwise before their first import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> object:
    """Import the facade on demand, so that worker processes start quickly."""
    if name == "Workbench":
        from codeloupe.workbench import Workbench

        return Workbench
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

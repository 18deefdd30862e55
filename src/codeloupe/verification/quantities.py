"""Names that have moved."""

from codeloupe.text.quantities import find_quantities as quantities

__all__ = ["quantities"]

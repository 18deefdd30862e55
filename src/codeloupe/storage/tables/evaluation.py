"""Golden sets and evaluation runs."""

TABLES: tuple[str, ...] = ()

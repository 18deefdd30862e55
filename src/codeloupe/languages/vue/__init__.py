"""Vue single-file components."""

FILES = "*.vue"

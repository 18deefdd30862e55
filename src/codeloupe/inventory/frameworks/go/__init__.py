"""The frameworks of Go."""

LANGUAGES = ("go",)

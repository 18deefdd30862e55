"""Python's frameworks."""

LANGUAGES = ("python",)

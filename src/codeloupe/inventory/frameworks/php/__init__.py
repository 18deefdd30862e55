"""The frameworks of PHP."""

LANGUAGES = ("php",)

"""The frameworks of Ruby."""

LANGUAGES = ("ruby",)

"""The frameworks of Rust."""

LANGUAGES = ("rust",)

"""One resolver for the facts of every language."""

"""Code as frameworks see it: calls, definitions and values, in one form for every language."""

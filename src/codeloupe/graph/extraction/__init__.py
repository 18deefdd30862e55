"""From a syntax tree to facts, in the same way for every language."""

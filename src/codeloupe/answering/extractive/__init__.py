"""Extractive answers: the sources' own sentences and code, chosen with no language model."""

"""Versions of a document, and the requirements that differ between two of them."""

"""Computes the map from folders, imports and calls, with no language model."""

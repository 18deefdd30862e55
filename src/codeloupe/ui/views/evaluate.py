"""Evaluate: measure answers on a golden set."""

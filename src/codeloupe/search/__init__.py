"""Queries, filters and ranking."""

"""Parsers of configuration and build files that keep the line of each value."""

"""Parses the edits in a language model's reply, validates them, and computes the new files."""

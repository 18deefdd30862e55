"""The catalog's tables in format 1, a module for each feature, and one for each later format.

A row that quotes a source refers to it, so that removing the source erases the row.
"""

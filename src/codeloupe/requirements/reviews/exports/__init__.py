"""Exports of a traceability matrix, one module for each format."""

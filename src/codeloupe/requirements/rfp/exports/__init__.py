"""Exports of a proposal outline, one module for each format."""

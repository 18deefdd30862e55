"""Exports of the compliance matrix and of the brief."""

"""Parcels, compartments and the rules that apply to them. No input or output."""

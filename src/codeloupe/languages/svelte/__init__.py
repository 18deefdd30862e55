"""Svelte components."""

FILES = "*.svelte"

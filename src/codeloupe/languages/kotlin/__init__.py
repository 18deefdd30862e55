"""Kotlin."""

FILES = "*.kt *.kts"

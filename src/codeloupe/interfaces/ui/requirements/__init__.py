"""The Requirements page."""

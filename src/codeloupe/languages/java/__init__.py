"""Java."""

FILES = "*.java"

"""Go."""

FILES = "*.go"

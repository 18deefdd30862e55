"""Swift."""

FILES = "*.swift"

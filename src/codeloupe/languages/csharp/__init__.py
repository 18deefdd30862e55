"""C#."""

FILES = "*.cs *.csx"

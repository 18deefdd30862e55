"""The catalog of what the user made, and the immutable generations of each source."""

"""The map as text and pictures to take away."""

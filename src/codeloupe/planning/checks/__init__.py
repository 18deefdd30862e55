"""Running the commands that the user approved, and telling new failures from old."""

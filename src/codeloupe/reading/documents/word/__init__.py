"""Word documents, read in order and cited by heading."""

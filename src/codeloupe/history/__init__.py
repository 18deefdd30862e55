"""Who changed a file or a definition, when and why, from git."""

"""Where a change belongs: files and definitions, found with no model and no vectors."""

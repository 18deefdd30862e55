"""What the files that are not code say: schemas, settings, commands and dependencies."""

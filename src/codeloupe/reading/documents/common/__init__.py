"""What the readers of all document formats share."""

"""Reading the edits in a reply, and making them without harm."""

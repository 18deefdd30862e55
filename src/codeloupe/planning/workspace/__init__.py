"""A plan's working copy: making it, committing in it, and applying its change to the source."""

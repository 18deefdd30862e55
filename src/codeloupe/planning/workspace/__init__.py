"""The working copy: making it, committing in it, and carrying its change back."""

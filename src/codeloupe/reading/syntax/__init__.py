"""Source code to definitions and passages, by one method for every language."""

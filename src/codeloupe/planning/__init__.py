"""From a request to the files it touches, a plan in steps, and checked edits."""

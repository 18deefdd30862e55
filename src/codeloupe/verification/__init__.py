"""Checks each sentence of a text against the evidence that it cites. Start at `checker`."""

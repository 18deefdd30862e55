"""Finding the few lines of a source that answer a question, with no language model."""

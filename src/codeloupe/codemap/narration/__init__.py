"""Has a language model name and describe the nodes of a computed layer."""

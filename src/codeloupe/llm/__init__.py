"""Language models: providers behind one interface, retries, prompts and their budget."""

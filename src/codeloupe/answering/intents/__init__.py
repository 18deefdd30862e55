"""What a question can ask for: a module for each intent, and the classifier that picks one."""

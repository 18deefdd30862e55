"""Citations, and the check that each sentence passes before it is shown."""

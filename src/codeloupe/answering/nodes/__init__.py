"""The pipeline's steps for a question that is searched for. Each maps a state to the next."""

"""A buyer's questionnaire: its questions, drafts and approved answers, and the filled file."""

"""The traceability matrix: a trace together with what an analyst has decided about it."""

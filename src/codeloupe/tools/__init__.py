"""Read-only tools over indexed sources: finding symbols, and querying their call graph."""

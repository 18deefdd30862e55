"""The call graph: facts from each file, links between them, and queries over the links."""

"""SQL, read with sqlglot: what a script does to the schema, and which tables a query uses."""

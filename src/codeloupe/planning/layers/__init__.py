"""Plans a new column by following one that the table has through the layers."""

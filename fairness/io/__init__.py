"""From bytes to a table, and from a table to a sample."""

"""Settings and results as flags, links, JSON and saved files."""

"""Readers that turn a file's bytes into a table of text, for fitting and applying alike."""

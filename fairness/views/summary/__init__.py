"""A result on one screen, the same in a terminal and in a notebook."""

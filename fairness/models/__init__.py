"""Splitting rows, and training a model to score them."""

"""Finding the best policy for a goal: a module for each method, behind ``solve``."""

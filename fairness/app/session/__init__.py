"""What is kept for a visitor: their choices, and the slow work done for them."""

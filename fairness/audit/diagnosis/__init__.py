"""What a gap goes with, and who bears the mistakes."""

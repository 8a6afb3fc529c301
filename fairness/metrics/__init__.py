"""ROC curves, confusion counts, measures and confidence intervals."""

"""ROC curves and their geometry: convex hulls, crossings and the feasible region."""

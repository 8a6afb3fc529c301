"""The maths, free of files and pages: ROC curves, policies, solvers, measures and intervals."""

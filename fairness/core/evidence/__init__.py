"""Evaluating a policy: measures, confidence intervals, verdicts and findings."""

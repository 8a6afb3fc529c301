"""The decision rule as a value: thresholds, grouping, scorecard, and its file."""

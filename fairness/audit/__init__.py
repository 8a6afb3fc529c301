"""From a sample and decisions to an audit: comparisons, findings and the verdict."""

"""The scorecard that adjusts a score: its log-odds scale, its bins and its table of points."""

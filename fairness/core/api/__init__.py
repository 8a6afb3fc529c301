"""The Python functions on arrays."""

from fairness.core.api.comparing import compare_scores
from fairness.core.api.evaluating import evaluate
from fairness.core.api.fitting import fit_policy
from fairness.core.finding import FindingWarning

__all__ = ["FindingWarning", "compare_scores", "evaluate", "fit_policy"]

"""Even Odds: equal error rates across groups, from scores to a deployable policy."""

from importlib import import_module
from typing import TYPE_CHECKING

from fairness.errors import InputError

if TYPE_CHECKING:
    from fairness.api import FindingWarning, compare_scores, evaluate, fit_policy
    from fairness.deploy.apply import apply_policy
    from fairness.estimator import FairThresholdClassifier
    from fairness.metrics.evaluation import Evaluation
    from fairness.notebook.api import analyse
    from fairness.notebook.result import AnalysisResult
    from fairness.policy.policy import Policy

__all__ = [
    "AnalysisResult",
    "Evaluation",
    "FairThresholdClassifier",
    "FindingWarning",
    "InputError",
    "Policy",
    "analyse",
    "apply_policy",
    "compare_scores",
    "evaluate",
    "fit_policy",
]

# The module of each public name. It is imported on first use, to keep `import fairness` fast.
_LAZY = {
    "AnalysisResult": "fairness.notebook.result",
    "Evaluation": "fairness.metrics.evaluation",
    "FairThresholdClassifier": "fairness.estimator",
    "FindingWarning": "fairness.api",
    "Policy": "fairness.policy.policy",
    "analyse": "fairness.notebook.api",
    "apply_policy": "fairness.deploy.apply",
    "compare_scores": "fairness.api",
    "evaluate": "fairness.api",
    "fit_policy": "fairness.api",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'fairness' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})

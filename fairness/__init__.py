"""Even Odds: equal error rates across groups, from scores to a deployable policy."""

from importlib import import_module
from typing import TYPE_CHECKING

from fairness.errors import InputError

if TYPE_CHECKING:
    from fairness.core.api import FindingWarning, compare_scores, evaluate, fit_policy
    from fairness.core.evidence.evaluation import Evaluation
    from fairness.core.policy import Policy
    from fairness.deploy.apply import apply_policy
    from fairness.estimator import FairThresholdClassifier
    from fairness.notebook.api import analyse
    from fairness.notebook.result import AnalysisResult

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
    "Evaluation": "fairness.core.evidence.evaluation",
    "FairThresholdClassifier": "fairness.estimator",
    "FindingWarning": "fairness.core.api",
    "Policy": "fairness.core.policy",
    "analyse": "fairness.notebook.api",
    "apply_policy": "fairness.deploy.apply",
    "compare_scores": "fairness.core.api",
    "evaluate": "fairness.core.api",
    "fit_policy": "fairness.core.api",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'fairness' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})

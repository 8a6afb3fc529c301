"""Which model is fairer, from Python."""

from collections.abc import Mapping

import pandas as pd
from numpy.typing import ArrayLike

from fairness.core.api.given import read_tuning
from fairness.core.evidence.paired import Comparison, check_count, compare_cuts
from fairness.core.finding import warn_of
from fairness.core.goal import Criterion, Goal
from fairness.core.inputs import (
    as_scores,
    check_lengths,
    index_findings,
)
from fairness.errors import InputError


def compare_scores(
    y_true: ArrayLike,
    y_scores: Mapping[str, ArrayLike] | pd.DataFrame,
    *,
    sensitive_features: ArrayLike,
    selection_rate: float,
    criterion: Criterion = "equalized-odds",
    sample_weight: ArrayLike | None = None,
    ids: ArrayLike | None = None,
) -> Comparison:
    """Cut each score to select the same share of people, and compare their gaps.

    Parameters
    ----------
    y_true, sensitive_features, criterion, sample_weight, ids
        As for :func:`fairness.evaluate`.
    y_scores : mapping of name to array-like, or DataFrame
        Two to ten scores of the same rows, from models not trained on them. Higher means positive.
    selection_rate : float
        The share of people that each score selects.

    Returns
    -------
    Comparison
        ``scores`` has each one's ``Evaluation``. Each of ``differences`` has a pair's ``scores``,
        the first one's ``gap`` less the second's, its ``interval``, and the ``fairer`` one or None.

    Examples
    --------
    >>> y_true, groups = [1, 0, 1, 0] * 50, list("aabb") * 50
    >>> scores = {"old": [4, 3, 2, 1] * 50, "new": [4, 2, 3, 1] * 50}
    >>> result = compare_scores(y_true, scores, sensitive_features=groups, selection_rate=0.5)
    >>> result.differences[0].gap, result.differences[0].fairer
    (1.0, 'new')
    """
    if not isinstance(y_scores, Mapping | pd.DataFrame):
        raise InputError("Give y_scores as a dict or a DataFrame, with a name for each score.")
    if selection_rate is None or isinstance(selection_rate, str):
        raise InputError("Give selection_rate as the share of people to select, such as 0.2.")
    goal, given = Goal(criterion=criterion, selection_rate=selection_rate), dict(y_scores.items())
    check_count(len(given))
    arrays = {f"the score {name!r}": score for name, score in given.items()}
    arrays |= {"y_true": y_true, "sensitive_features": sensitive_features}
    warn_of(index_findings(**arrays, sample_weight=sample_weight, ids=ids))
    scores = {str(name): as_scores(score, f"The score {name!r}") for name, score in given.items()}
    first, *others = scores.values()
    rows = read_tuning(y_true, first, sensitive_features, sample_weight, ids).rows
    for score in others:
        check_lengths(y_true=rows.outcome, y_score=score)
    return compare_cuts(rows, scores, float(selection_rate), goal)

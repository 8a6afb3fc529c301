"""From arrays to a policy."""

import math
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fairness.core.api.given import Tuning, misordered, read_tuning
from fairness.core.arrays import Floats
from fairness.core.basis import Basis, ScoreSpread, column_spreads
from fairness.core.curves.counts import Curves
from fairness.core.evidence.findings import TUNED_ON_FEW
from fairness.core.finding import warn_of
from fairness.core.goal import Criterion, Goal
from fairness.core.grouping import GroupColumn
from fairness.core.inputs import (
    check_lengths,
)
from fairness.core.levels import checked_order, order_of, scores_in
from fairness.core.limits import check_today
from fairness.core.methods import Method
from fairness.core.policy import Policy
from fairness.core.scorecard.bins import named_columns, texts_in
from fairness.core.solvers.binned import Rows
from fairness.core.solvers.solve import solve
from fairness.errors import InputError

_COMPARED = 10_000


def fit_policy(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sensitive_features: ArrayLike,
    method: Method = "optimal",
    criterion: Criterion = "equalized-odds",
    tolerance: float | None = None,
    fp_cost: float = 1,
    fn_cost: float = 1,
    capacity: float | None = None,
    selection_rate: float | Literal["today"] | None = None,
    no_worse_off: bool = False,
    baseline: float | str | None = None,
    selected_is_good: bool = True,
    sample_weight: ArrayLike | None = None,
    explain: bool = False,
    score_order: Sequence[str] | None = None,
    adjust: Any = None,
) -> Policy:
    """Find the cheapest policy whose gap on these rows is within the tolerance.

    Parameters
    ----------
    y_true : array-like of shape (n,)
        Outcomes: 0/1, true/false or yes/no.
    y_score : array-like of shape (n,)
        Scores on any scale, where higher means positive, from a model not trained on these rows.
    sensitive_features : array-like of shape (n,) or (n, columns)
        Each row's group, of 2 to 50. With several columns, each combination is a group.
    method : {"optimal", "cutoffs", "single", "crossing", "adjusted"}, default "optimal"
        The best of all policies, which may hold a small lottery; the best plain cutoff for each
        group; the best one cutoff for everyone; the best point where two ROC curves cross; or one
        cutoff on a score that a small scorecard adjusts, which needs no group to decide.
    criterion : str, default "equalized-odds"
        The rates to match: "equalized-odds" (TPR and FPR), "equal-opportunity" (TPR),
        "predictive-equality" (FPR), "demographic-parity" (selection rate) or "none".
    tolerance : float, optional
        The largest gap allowed. The default is 0, or 0.02 for the methods without a lottery.
        That default narrows until no group's rate is over twice another's.
    fp_cost, fn_cost : float, default 1
        The cost of a false positive and of a false negative.
    capacity : float, optional
        The largest share of people to select.
    selection_rate : float or "today", optional
        The exact share of people to select; "today" is the share that ``baseline`` selects.
        A method without a lottery comes as near as ties allow, and warns if that is not exact.
    no_worse_off : bool, default False
        Let no group suffer the harmful mistake more often than under ``baseline``.
    baseline : float or str, optional
        The cutoff in use today. For scores from 0 to 1, a goal that needs it assumes 0.5.
    selected_is_good : bool, default True
        Whether the harmful mistake is a miss. If not, it is a wrong flag.
    sample_weight : array-like of shape (n,), optional
        A weight of 0 or more for each row.
    explain : bool, default False
        Also warn of groups with few people to tune on, and of the group that limits the result,
        which takes up to two more solves.
    score_order : sequence of str, optional
        For scores that are words: every word, from the lowest to the highest. True/false, yes/no,
        Low/Medium/High and an ordered ``pandas.Categorical`` need none.
    adjust : DataFrame, optional
        For "adjusted": the columns that the scorecard may use, and no others.

    Returns
    -------
    Policy

    Raises
    ------
    InputError
        If the arrays or the goal are malformed, "crossing" finds no crossing, or the goals cannot
        all hold. The message then says which to relax, and how far.

    Warns
    -----
    FindingWarning
        If the policy selects nobody, the scores point the wrong way, a rate is undefined, and
        the like.

    Examples
    --------
    >>> y_true = [1, 1, 0, 0, 1, 0, 1, 0]
    >>> y_score = [0.9, 0.7, 0.4, 0.2, 0.8, 0.6, 0.5, 0.1]
    >>> groups = ["a", "a", "a", "a", "b", "b", "b", "b"]
    >>> policy = fit_policy(y_true, y_score, sensitive_features=groups)
    >>> policy.chance([0.9, 0.9, 0.1], sensitive_features=["a", "b", "b"])
    array([1., 1., 0.])
    """
    columns = {} if adjust is None else named_columns(adjust, "adjust")
    goal = Goal(method, criterion, tolerance, fp_cost, fn_cost, capacity, adjust=tuple(columns))
    goal = replace(goal, selection_rate=selection_rate, no_worse_off=bool(no_worse_off))
    if columns and not goal.way.adjusts:
        raise InputError("adjust goes only with method='adjusted'. Leave one of them out.")
    warn_of(misordered(y_true, y_score, sensitive_features, sample_weight, None, adjust))
    order = order_of(y_score) if score_order is None else checked_order(score_order)
    scores = scores_in(order, y_score)
    tuning = read_tuning(y_true, scores, sensitive_features, sample_weight)
    rows = _rows_to_adjust(tuning, scores, columns) if columns else None
    if isinstance(baseline, str) and order:
        baseline = float(scores_in(order, [baseline])[0])
    curves = knowing_today(tuning.curves, goal, baseline, selected_is_good)
    solution = solve(curves, goal, explain=explain, rows=rows)
    # Programs that treat warnings as errors already fit on small groups, and must keep working.
    warn_of(f for f in solution.findings if explain or f.code != TUNED_ON_FEW)
    banded = solution.policy.scorecard.banded if solution.policy.scorecard else ()
    basis = Basis(ScoreSpread.of(curves), columns=column_spreads({n: columns[n] for n in banded}))
    return replace(solution.policy, grouping=tuning.grouping, basis=basis, score_order=order)


def knowing_today(curves: Curves, goal: Goal, baseline: object, selected_is_good: bool) -> Curves:
    """Today's cutoff is assumed only for probabilities, and only if the goal needs one."""
    if baseline is None:
        are_chances = all(0 <= c.cutoffs[-1] <= c.cutoffs[1] <= 1 for c in curves.groups.values())
        if not (goal.needs_today and are_chances):
            return curves
        baseline = 0.5
    if not (isinstance(baseline, Real) and math.isfinite(baseline)):
        raise InputError(f"The baseline is {baseline!r}. Give a number.", setting="baseline")
    curves = curves.with_today(float(baseline), bool(selected_is_good))
    check_today(curves, goal)
    return curves


def _rows_to_adjust(tuning: Tuning, scores: Floats, columns: dict[str, Any]) -> Rows:
    """A group column is known by its name or by its values."""
    check_lengths(y_score=scores, adjust=next(iter(columns.values())))
    rows, _, grouping, spellings = tuning
    for name, cells in columns.items():
        found, texts = texts_in(cells.iloc[:_COMPARED])
        own = np.array(spellings)[rows.group[:_COMPARED]] == np.array(texts)[found, None]
        if GroupColumn(name) in grouping.columns or (len(texts) > 2 and own.all(axis=0).any()):
            raise InputError(
                f"{name!r} is a group column, and an adjusted score never reads the group. Leave "
                "it out of adjust."
            )
    return Rows(rows, scores, columns)

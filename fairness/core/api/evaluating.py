"""From a policy and arrays to its figures."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairness.core.api.given import misordered, read_rows
from fairness.core.arrays import Flags
from fairness.core.basis import refuse_other_scale
from fairness.core.decisions import group_codes, scorecard_bins
from fairness.core.evidence.evaluation import Evaluation, evaluate_curves
from fairness.core.evidence.findings import leak_findings, score_findings
from fairness.core.evidence.verdict import DEFAULT_MARGIN, DEFAULT_RATE_RATIO, Standard
from fairness.core.finding import Finding, blocking_codes, warn_of
from fairness.core.goal import Criterion, Goal
from fairness.core.inputs import (
    NO,
    as_outcomes,
    as_text,
    one_column,
)
from fairness.core.levels import scores_in
from fairness.core.phrases import listing
from fairness.core.policy import Policy
from fairness.core.scorecard.bins import named_columns
from fairness.core.scorecard.table import unlisted_findings
from fairness.errors import InputError


def evaluate(
    policy: Policy,
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sensitive_features: ArrayLike,
    criterion: Criterion | None = None,
    fp_cost: float | None = None,
    fn_cost: float | None = None,
    margin: float = DEFAULT_MARGIN,
    max_rate_ratio: float | None = DEFAULT_RATE_RATIO,
    accept: str | Iterable[str] = (),
    sample_weight: ArrayLike | None = None,
    ids: ArrayLike | None = None,
    positive: object = None,
    adjust: Any = None,
) -> Evaluation:
    """Judge a policy on rows that played no part in choosing it.

    Parameters
    ----------
    policy : Policy
    y_true, y_score, sensitive_features, sample_weight : array-like
        As for :func:`fit_policy`, with the scores in the policy's own units.
    criterion, fp_cost, fn_cost : optional
        What the gap and the cost mean. They default to those of the policy's goal and, if it has
        none, to equalized odds and 1.
    margin : float, default 0.10
        The largest gap that the verdict accepts.
    max_rate_ratio : float or None, default 2
        The most that it accepts one group's rate to be, as a multiple of another's.
    accept : str or list of str, optional
        The codes of warnings that are not to block a pass. ``obstacles`` names those that do.
    ids : array-like of shape (n,), optional
        Who each row is about. Give it if a person can have several rows, or the intervals are
        too narrow. A row without an ID is a person of its own.
    positive : optional
        The positive value of ``y_true``. A policy made from a table remembers its own, so give
        that table's outcome column as it is, or true and false for positive and not.
    adjust : DataFrame, optional
        For an adjusted score: a table with the scorecard's columns.

    Returns
    -------
    Evaluation
        With ``accuracy``, ``cost``, ``tpr``, ``fpr``, ``gap``, ``gap_interval``, ``rate_ratio``,
        ``rate_ratio_interval``, ``verdict``, ``obstacles``, ``lottery_share`` and ``groups``.
        Figures are expected values, never those of one draw, and an undefined rate is None.

    Raises
    ------
    InputError
        If the arrays are malformed, hold a group that the policy does not know, or hold scores on
        another scale than those it was tuned on.

    Examples
    --------
    >>> policy = Policy.from_cutoffs({"a": 0.5, "b": 0.7})
    >>> y_true = [1, 1, 0, 0, 1, 0, 1, 0]
    >>> y_score = [0.9, 0.7, 0.4, 0.2, 0.8, 0.6, 0.5, 0.1]
    >>> result = evaluate(policy, y_true, y_score, sensitive_features=list("aaaabbbb"))
    >>> result.accuracy, result.gap, result.groups["b"].tpr, result.verdict
    (0.875, 0.5, 0.5, 'undecided')
    """
    if not isinstance(policy, Policy):
        raise InputError(f"The first argument is a {type(policy).__name__}. Give the Policy first.")
    accepted = (accept,) if isinstance(accept, str) else tuple(accept)
    standard = Standard(margin, max_rate_ratio, accepted)
    fitted = policy.goal or Goal()
    goal = Goal(
        criterion=fitted.criterion if criterion is None else criterion,
        fp_cost=fitted.fp_cost if fp_cost is None else fp_cost,
        fn_cost=fitted.fn_cost if fn_cost is None else fn_cost,
    )
    score, basis = scores_in(policy.score_order, y_score), policy.basis
    finding = basis.scores.finding(score) if basis else None
    if finding and finding.code == "scores-on-other-scale":
        raise InputError(finding.message)
    codes, names = group_codes(policy, sensitive_features)
    findings = list(misordered(y_true, y_score, sensitive_features, sample_weight, ids, adjust))
    warn_of(findings)
    findings += filter(None, [finding])
    outcome = _outcomes(y_true, positive, basis.positive if basis else None)
    findings += _several_negatives(y_true, outcome, positive or (basis and basis.positive))
    score = -score if policy.lower_is_positive else score
    if policy.scorecard:
        bins = scorecard_bins(policy, adjust, len(score))
        if basis and policy.scorecard.banded:
            findings += refuse_other_scale(
                list(basis.column_findings(named_columns(adjust, "adjust")))
            )
        warn_of(unlisted_findings(policy.scorecard.unlisted(bins), len(score)))
        score, policy = policy.scorecard.adjusted(score, bins), policy.on_its_score
    rows = read_rows(outcome, score, codes, names, sample_weight, ids)
    curves = rows.curves(score)
    own = tuple(policy.grouping.spellings) if policy.grouping else names
    if set(own).isdisjoint(names):  # a policy for everyone, judged by another column
        own = ()
    curves = replace(curves, reported_only=frozenset(basis.reported_only if basis and own else ()))
    findings += [*score_findings(curves), *leak_findings(outcome, score, rows.weight, "The score")]
    standard = replace(
        standard,
        warnings=blocking_codes(findings),
        capacity=fitted.capacity,
        selection_rate=fitted.share_to_select(),
    )
    return evaluate_curves(policy, curves, goal, expected=(*names, *own)).held_to(standard)


def _outcomes(y_true: ArrayLike, given: object, recorded: str | None) -> Flags:
    """Which rows are positive. Whoever passes true and false has already worked that out."""
    if given is not None:
        return as_outcomes(y_true, positive=as_text(given))
    are_flags = pd.api.types.infer_dtype(one_column(y_true, "y_true")) == "boolean"
    if recorded is None or (are_flags and recorded.lower() != "false"):
        return as_outcomes(y_true)
    if recorded.startswith(("<", "≤")):
        raise InputError(
            f"The policy's positives are those with an outcome {recorded}. Give y_true as true "
            "and false, or say which value is positive."
        )
    return as_outcomes(y_true, positive=recorded, if_present=True)


def _several_negatives(y_true: ArrayLike, outcome: Flags, positive: object) -> Iterator[Finding]:
    """A cut on numbers is meant to leave several values on each side."""
    others = set(map(as_text, pd.unique(np.asarray(one_column(y_true, "y_true"))[~outcome])))
    is_cut = str(positive).startswith(tuple("<>≤≥"))
    meanings = {"no" if (word := text.strip().lower()) in NO else word for text in others}
    if len(meanings) > 1 and not is_cut:
        template = "In y_true, {values} all count as negative."
        yield Finding.of("several-negatives", template, "warning", values=listing(sorted(others)))

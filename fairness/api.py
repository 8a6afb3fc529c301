"""The public functions on arrays: ``fit_policy``, ``evaluate`` and ``compare_scores``."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_list_like

from fairness.arrays import Codes, Flags, Floats
from fairness.errors import InputError
from fairness.findings import (
    REPEATED_ROWS,
    Finding,
    FindingWarning,
    accepted_codes,
    blocking_codes,
    warn_of,
)
from fairness.metrics.curves import MAX_GROUPS, Curves
from fairness.metrics.evaluation import Evaluation, evaluate_curves
from fairness.metrics.findings import check_baseline, leak_findings, score_findings, with_verdict
from fairness.metrics.paired import Comparison, check_count, compare_cuts
from fairness.metrics.proxies import proxies_among, reveals_group
from fairness.metrics.sample import Sample
from fairness.metrics.sampling import number_people
from fairness.metrics.verdict import DEFAULT_MARGIN, DEFAULT_RATE_RATIO, Standard
from fairness.policy.bins import named_columns, texts_in
from fairness.policy.decisions import checked_arrays, group_codes, read_input_columns
from fairness.policy.goal import Criterion, Goal, MethodName
from fairness.policy.grouping import NAME_JOINER, GroupColumn, Grouping, Spelling
from fairness.policy.inputs import (
    NO,
    as_outcomes,
    as_scores,
    as_text,
    as_weights,
    check_indexes,
    check_lengths,
    encode_groups,
    one_column,
)
from fairness.policy.levels import checked_order, order_of, scores_in
from fairness.policy.metadata import FitMetadata, salt_for, scorecard_profiles
from fairness.policy.policy import Policy
from fairness.policy.profile import Profile, compare_inputs
from fairness.policy.scorecard import unlisted_findings
from fairness.solve.binned import Rows
from fairness.solve.solve import solve
from fairness.wording import listing

__all__ = ["FindingWarning", "compare_scores", "evaluate", "fit_policy"]

# This many rows are compared to tell whether a column to adjust on is a copy of a group column.
_COMPARED = 10_000


class Tuning(NamedTuple):
    """Validated tuning rows, their ROC curves, and how their groups were read."""

    rows: Sample
    curves: Curves
    grouping: Grouping
    spellings: list[Spelling]


def fit_policy(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    sensitive_features: ArrayLike,
    method: MethodName = "optimal",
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
    rising: str | Sequence[str] = (),
    falling: str | Sequence[str] = (),
    salt: str | None = None,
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
        Also name the group that limits the result, which takes up to two more solves.
    score_order : sequence of str, optional
        For scores that are words: every word, from the lowest to the highest. True/false, yes/no,
        Low/Medium/High and an ordered ``pandas.Categorical`` need none.
    adjust : DataFrame, optional
        For "adjusted": the columns that the scorecard may use, and no others.
    rising, falling : str or list of str, optional
        Numeric columns of ``adjust``. At the same score, a larger number never makes selection
        less likely (rising), or never more likely (falling). Any other number's adjustments turn
        at most once.
    salt : str, optional
        An earlier policy's ``salt``, so that people keep their draws. By default it follows from
        these rows.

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
        For every finding, whether a warning or a note: the policy selects nobody, the scores
        point the wrong way, a group has few people to tune on, and the like.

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
    goal = replace(
        goal, rising=_among(columns, rising, "rising"), falling=_among(columns, falling, "falling")
    )
    if columns and not goal.method_info.adjusts:
        raise InputError("adjust goes only with method='adjusted'. Leave one of them out.")
    if not isinstance(salt, str | None):
        raise InputError(f"The salt is {salt!r}. Give text, such as a policy's salt.")
    _check_indexes(y_true, y_score, sensitive_features, sample_weight, None, adjust)
    order = order_of(y_score) if score_order is None else checked_order(score_order)
    scores = scores_in(order, y_score)
    tuning = read_tuning(y_true, scores, sensitive_features, sample_weight)
    rows = _rows_to_adjust(tuning, scores, columns) if columns else None
    if isinstance(baseline, str) and order:
        baseline = float(scores_in(order, [baseline])[0])
    curves = with_baseline(tuning.curves, goal, baseline, selected_is_good)
    solution = solve(curves, goal, explain=explain, rows=rows)
    warn_of(solution.findings)
    profiles = scorecard_profiles(solution.policy.scorecard, columns)
    aucs = {
        name: reveals_group(columns[name], tuning.rows.group, weight=tuning.rows.weight)
        for name in solution.policy.input_columns
    }
    return replace(
        solution.policy,
        grouping=tuning.grouping,
        basis=FitMetadata(Profile.of_scores(scores), columns=profiles, proxies=proxies_among(aucs)),
        score_order=order,
        salt=salt_for(tuning.rows.outcome, scores) if salt is None else salt,
    )


def with_baseline(curves: Curves, goal: Goal, baseline: object, selected_is_good: bool) -> Curves:
    """Attach the baseline threshold to the curves. For probabilities it defaults to 0.5.

    The default applies only if the goal refers to the baseline.
    """
    if baseline is None:
        are_chances = all(0 <= c.cutoffs[-1] <= c.cutoffs[1] <= 1 for c in curves.groups.values())
        if not (goal.needs_baseline and are_chances):
            return curves
        baseline = 0.5
    if not (isinstance(baseline, Real) and math.isfinite(baseline)):
        raise InputError(f"The baseline is {baseline!r}. Give a number.", setting="baseline")
    curves = curves.with_baseline(float(baseline), bool(selected_is_good))
    check_baseline(curves, goal)
    return curves


def _among(columns: Mapping[str, Any], given: Any, keyword: str) -> tuple[str, ...]:
    """One name or several, each of which must be a column to adjust on."""
    names = () if given is None else tuple(map(str, given if is_list_like(given) else [given]))
    if unknown := [name for name in names if name not in columns]:
        raise InputError(
            f"{keyword} names {unknown[0]!r}, which is not a column of adjust. Add it there, or "
            "leave it out."
        )
    return names


def _rows_to_adjust(tuning: Tuning, scores: Floats, columns: dict[str, Any]) -> Rows:
    """The rows for fitting a scorecard. Refuses a group column, found by name or by values."""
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
        If the arrays are malformed, hold a group that the policy does not know, or hold an input
        that is unlike its own, such as scores on another scale, whose code is not accepted.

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
    _check_indexes(y_true, y_score, sensitive_features, sample_weight, ids, adjust)
    accepted = accepted_codes(accept)
    standard = Standard(margin, max_rate_ratio, accepted)
    fitted = policy.goal or Goal()
    goal = Goal(
        criterion=fitted.criterion if criterion is None else criterion,
        fp_cost=fitted.fp_cost if fp_cost is None else fp_cost,
        fn_cost=fitted.fn_cost if fn_cost is None else fn_cost,
    )
    score, basis = scores_in(policy.score_order, y_score), policy.basis
    codes, names = group_codes(policy, sensitive_features)
    findings = compare_inputs(checked_arrays(policy, score, sensitive_features, adjust), accepted)
    outcome = _outcomes(y_true, positive, basis.positive if basis else None)
    findings += _several_negatives(y_true, outcome, positive or (basis and basis.positive))
    columns = read_input_columns(policy, adjust, len(score))
    bins = policy.input_bins(columns)
    warn_of(unlisted_findings(policy.unlisted(bins), len(score)))
    score = policy.transform_binned(-score if policy.lower_is_positive else score, bins)
    rows = _read_rows(outcome, score, codes, names, sample_weight, ids)
    own = tuple(policy.grouping.spellings) if policy.grouping else names
    if set(own).isdisjoint(names):  # a group-blind policy, evaluated on another group column
        own = ()
    aside = frozenset(basis.reported_only if basis and own else ())
    curves = replace(rows.curves(score), reported_only=aside)
    findings += [*score_findings(curves), *leak_findings(outcome, score, rows.weight, "The score")]
    standard = replace(
        standard,
        warnings=blocking_codes(findings),
        capacity=fitted.capacity,
        selection_rate=fitted.share_to_select(),
    )
    evaluate_on = partial(evaluate_curves, policy, goal=goal, expected=(*names, *own))
    if rows.person is not None:  # A pass must also hold with each person counted once.
        by_person = replace(rows.each_person_once().curves(score), reported_only=aside)
        if evaluate_on(by_person).held_to(standard.for_part()).verdict != "within":
            standard = replace(standard, guesses=(REPEATED_ROWS,))
    return with_verdict(evaluate_on(curves), standard)


def _outcomes(y_true: ArrayLike, given: object, recorded: str | None) -> Flags:
    """Which rows are positive, by the caller's ``given`` value or the policy's ``recorded`` one.

    Booleans are taken as they are, since the caller has already marked the positives.
    """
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
    """Warn if several distinct values count as negative, unless ``positive`` is like ``>=10``."""
    others = set(map(as_text, pd.unique(np.asarray(one_column(y_true, "y_true"))[~outcome])))
    is_cut = str(positive).startswith(tuple("<>≤≥"))
    meanings = {"no" if (word := text.strip().lower()) in NO else word for text in others}
    if len(meanings) > 1 and not is_cut:
        template = "In y_true, {values} all count as negative."
        yield Finding.of("several-negatives", template, "warning", values=listing(sorted(others)))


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
    arrays = {f"y_scores[{name!r}]": score for name, score in given.items()}
    arrays |= {"y_true": y_true, "sensitive_features": sensitive_features}
    check_indexes(**arrays, sample_weight=sample_weight, ids=ids)
    scores = {str(name): as_scores(score, f"The score {name!r}") for name, score in given.items()}
    first, *others = scores.values()
    rows = read_tuning(y_true, first, sensitive_features, sample_weight, ids).rows
    for score in others:
        check_lengths(y_true=rows.outcome, y_score=score)
    return compare_cuts(rows, scores, float(selection_rate), goal)


def read_tuning(
    y_true: ArrayLike,
    score: Floats,
    sensitive_features: ArrayLike,
    sample_weight: ArrayLike | None,
    ids: ArrayLike | None = None,
) -> Tuning:
    codes, spellings = encode_groups(sensitive_features)
    names = [NAME_JOINER.join(spelling) for spelling in spellings]
    if len(set(names)) < len(names):
        raise InputError(
            f"Two groups get the same name when their columns are joined by {NAME_JOINER!r}. "
            "Rename the values that contain it."
        )
    rows = _read_rows(y_true, score, codes, names, sample_weight, ids)
    curves = rows.curves(score)
    if len(curves.groups) < 2:
        raise InputError("sensitive_features has one group only. Fairness compares two or more.")
    groups = curves.groups.values()
    if not (any(c.positives for c in groups) and any(c.negatives for c in groups)):
        raise InputError("y_true has one class only. Give rows with both outcomes.")
    columns = _column_names(sensitive_features, len(spellings[0]))
    spelled = {
        name: (s,) for name, s in zip(names, spellings, strict=True) if name in curves.groups
    }
    return Tuning(rows, curves, Grouping(tuple(map(GroupColumn, columns)), spelled), spellings)


def _read_rows(
    y_true: ArrayLike,
    score: Floats,
    codes: Codes,
    names: Sequence[str],
    sample_weight: ArrayLike | None,
    ids: ArrayLike | None,
) -> Sample:
    if len(names) > MAX_GROUPS:
        raise InputError(
            f"sensitive_features has {len(names):,} groups, and the limit is {MAX_GROUPS}. "
            "Merge small groups, or cut a number such as age into bands."
        )
    outcome = as_outcomes(y_true)
    weight = None if sample_weight is None else as_weights(sample_weight)
    named = None if ids is None else one_column(ids, "ids")
    check_lengths(
        y_true=outcome, y_score=score, sensitive_features=codes, sample_weight=weight, ids=named
    )
    if len(outcome) == 0:
        raise InputError("The arrays are empty. Give at least one row.")
    person = None if named is None else number_people(named)
    return Sample.of(outcome, codes, names, weight, person=person)


def _check_indexes(*inputs: ArrayLike | None) -> None:
    """Check the index order of inputs given in the order of ``names``."""
    names = ("y_true", "y_score", "sensitive_features", "sample_weight", "ids", "adjust")
    check_indexes(**dict(zip(names, inputs, strict=False)))


def _column_names(sensitive_features: ArrayLike, count: int) -> list[str]:
    """The names that pandas gives, so that a saved policy finds its columns in a table."""
    if isinstance(sensitive_features, pd.DataFrame):
        return [str(name) for name in sensitive_features.columns]
    if isinstance(sensitive_features, pd.Series) and sensitive_features.name is not None:
        return [str(sensitive_features.name)]
    return ["group"] if count == 1 else [f"group_{index + 1}" for index in range(count)]

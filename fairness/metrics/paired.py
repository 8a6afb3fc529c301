"""Paired comparison of several scores' gaps on the same people, at one selection rate."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import scipy

from fairness.arrays import Codes, Floats
from fairness.errors import InputError
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.findings import within_group_auc
from fairness.metrics.intervals import TAIL, Interval
from fairness.metrics.measures import MEASURES
from fairness.metrics.sample import Sample
from fairness.policy.goal import GAP_RATES, Goal

# A rate's slope against the selection rate s is a central difference with a step of this fraction
# of min(s, 1 - s).
_SLOPE_STEP = 0.25
# A small group can underestimate its variance, so each rate gets that of this many more errors.
_PSEUDO_COUNT = 2.0
# A score is informative if its within-group AUC is this many standard errors above 0.5, which a
# random score is about once in 1,000 times.
_BEYOND_CHANCE = 3.1
_CHUNK = 256
MOST_SCORES = 10


@dataclass(frozen=True)
class Difference:
    """The first score's gap less the second's. All pairs' intervals hold together at 95%.

    ``fairer`` is the score whose gap is surely smaller, provided that it is informative.
    """

    scores: tuple[str, str]
    gap: float
    interval: Interval
    fairer: str | None


@dataclass(frozen=True)
class Comparison:
    """Each score's ``Evaluation`` at one ``selection_rate``, and each pair's ``Difference``.

    The ``uninformative`` scores are not shown to rank people better than chance.
    """

    selection_rate: float
    scores: Mapping[str, Evaluation]
    differences: tuple[Difference, ...]
    uninformative: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Thresholded:
    """One score at the shared selection rate, with what the delta method needs.

    ``rates`` has a row for each kind of rate and a column for each group. ``slopes`` has their
    derivatives by the selection rate. ``influences`` has each data row's influence on each kind of
    rate and, last, on the selection rate.
    """

    evaluation: Evaluation
    rates: Floats
    slopes: Floats
    influences: Floats


def check_count(scores: int) -> None:
    if not 2 <= scores <= MOST_SCORES:
        raise InputError(
            f"A comparison takes 2 to {MOST_SCORES} different scores, and has {scores}.",
            setting="score",
        )


def compare_cuts(
    rows: Sample,
    scores: Mapping[str, Floats],
    share: float,
    goal: Goal,
) -> Comparison:
    """Threshold each score to select exactly ``share``, randomising ties, and compare the gaps."""
    cuts = {name: _threshold_at(rows, score, share, goal) for name, score in scores.items()}
    first = next(iter(cuts.values())).evaluation
    if first.gap is None:
        raise InputError(
            "No two groups have these rates defined, so there is no gap to compare. Merge small "
            "groups, or choose another criterion.",
            setting=("merge", "criterion"),
        )
    pairs, contrasts = list(combinations(cuts, 2)), _contrasts(rows, first)
    z = -float(scipy.special.ndtri(TAIL / (len(pairs) * len(contrasts))))
    uninformative = tuple(name for name in scores if not _is_informative(rows, scores[name]))
    differences = []
    for a, b in pairs:
        covariance, size = _covariance(rows, cuts[a], cuts[b]), cuts[a].rates.size
        rates = np.append(cuts[a].rates, cuts[b].rates)
        low = _lower_limit(rates, covariance, contrasts, contrasts + size, z)
        high = -_lower_limit(rates, covariance, contrasts + size, contrasts, z)
        gap = (cuts[a].evaluation.gap or 0) - (cuts[b].evaluation.gap or 0)
        smaller = a if high < 0 else b if low > 0 else None
        fairer = None if smaller in uninformative else smaller
        differences.append(Difference((a, b), gap, (max(low, -1.0), min(high, 1.0)), fairer))
    evaluations = {name: cut.evaluation for name, cut in cuts.items()}
    return Comparison(share, evaluations, tuple(differences), uninformative)


def _is_informative(rows: Sample, score: Floats) -> bool:
    auc, error = within_group_auc(rows.curves(score))
    return auc - 0.5 > _BEYOND_CHANCE * error


def _threshold_at(rows: Sample, score: Floats, share: float, goal: Goal) -> _Thresholded:
    people = rows.weights
    _, level = np.unique(-score, return_inverse=True)
    tied = np.bincount(level, people) / people.sum()
    above = tied.cumsum() - tied

    def chance_at(share: float) -> Floats:
        left = np.divide(share - above, tied, out=np.zeros(len(tied)), where=tied > 0)
        return np.asarray(left.clip(0, 1).round(9)[level])

    chance, step = chance_at(share), _SLOPE_STEP * min(share, 1 - share)
    slope = (chance_at(share + step) - chance_at(share - step)) / (2 * step)
    rates, slopes, influences = [], [], []
    for rate in GAP_RATES[goal.criterion]:
        counted = np.take(MEASURES[rate].among, rows.outcome)
        total = np.bincount(rows.group, people * counted, len(rows.names))
        each = counted / np.where(total > 0, total, np.inf)[rows.group]
        rates.append(np.bincount(rows.group, people * each * chance, len(total)))
        slopes.append(np.bincount(rows.group, people * each * slope, len(total)))
        influences.append(each * (chance - rates[-1][rows.group]))
    influences.append((chance - share) / people.sum())
    evaluation = rows.evaluate(chance, goal)
    return _Thresholded(evaluation, np.array(rates), np.array(slopes), np.array(influences))


def _sizes(rows: Sample, evaluation: Evaluation) -> Floats:
    """The effective size of each rate in each group; 0 for a group that is not compared."""
    groups = [evaluation.compared.get(name) for name in rows.names]
    return np.array([[g.size(r) if g else 0.0 for g in groups] for r in evaluation.gap_rates])


def _contrasts(rows: Sample, evaluation: Evaluation) -> Codes:
    """The ordered pairs of flat indices into ``rates`` whose largest difference is the gap."""
    kind, group = np.nonzero(_sizes(rows, evaluation))
    pairs = np.argwhere((kind[:, None] == kind) & (group[:, None] != group))
    return np.asarray((kind * len(rows.names) + group)[pairs])


def _covariance(rows: Sample, *cuts: _Thresholded) -> Floats:
    """The covariance of both scores' rates, clustered by person.

    It allows for the thresholds being estimated on the same rows.
    """
    are_people = rows.weight_is_count and rows.person is None
    scale = np.sqrt(rows.weights) if are_people else rows.weights
    person = np.arange(len(scale)) if rows.person is None else rows.person
    columns = [*[rows.group] * len(cuts[0].rates), np.zeros_like(rows.group)]
    widths = [*[len(rows.names)] * len(cuts[0].rates), 1]
    blocks = [
        scipy.sparse.csc_array(
            (scale * influence, (person, column)), shape=(person.max() + 1, width)
        )
        for cut in cuts
        for influence, column, width in zip(cut.influences, columns, widths, strict=True)
    ]
    by_person = scipy.sparse.hstack(blocks, format="csr")
    jacobian = scipy.linalg.block_diag(
        *(np.column_stack([np.eye(c.rates.size), -c.slopes.ravel()]) for c in cuts)
    )
    sizes = np.concatenate([_sizes(rows, cut.evaluation).ravel() for cut in cuts])
    pseudo = np.diag(_PSEUDO_COUNT / np.maximum(sizes, 1) ** 2)
    return np.asarray(jacobian @ (by_person.T @ by_person).toarray() @ jacobian.T + pseudo)


def _lower_limit(rates: Floats, covariance: Floats, ours: Codes, theirs: Codes, z: float) -> float:
    """A lower confidence limit for the largest contrast in ``ours`` minus that in ``theirs``.

    Any of ours can be too high by chance, so ``z`` has a Bonferroni correction for them. Of theirs
    only the truly largest matters. Unlike a bootstrap of the gap, this is valid where contrasts tie
    or are 0.
    """

    def variances(pairs: Codes) -> Floats:
        high, low = pairs.T
        return np.asarray(covariance[high, high] + covariance[low, low] - 2 * covariance[high, low])

    their_gaps, their_variances = rates[theirs] @ [1, -1], variances(theirs)
    best = -np.inf
    for some in np.array_split(ours, len(ours) // _CHUNK + 1):
        with_rates = covariance[some[:, 0]] - covariance[some[:, 1]]
        shared = with_rates[:, theirs[:, 0]] - with_rates[:, theirs[:, 1]]
        error = np.sqrt((variances(some)[:, None] + their_variances - 2 * shared).clip(0))
        ends = (rates[some] @ [1, -1])[:, None] - their_gaps - z * error
        best = max(best, ends.min(axis=1).max())
    return float(best)

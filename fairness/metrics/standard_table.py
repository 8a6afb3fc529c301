"""The standard table of a model review: each group's measures, with their 95% intervals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from fairness.arrays import Codes, Floats, chunks, look_up, rows_of_each
from fairness.metrics.calibration import band
from fairness.metrics.curves import Curve, curve_of
from fairness.metrics.intervals import TAIL, Interval, limits, rate_interval
from fairness.metrics.measures import share
from fairness.metrics.sample import Sample
from fairness.metrics.sampling import kish_size
from fairness.runtime import each_of

# Each rate of the table, by its key in MEASURES.
RATES = {
    "prevalence": "prevalence",
    "selection_rate": "selection_rate",
    "tpr": "tpr",
    "fpr": "fpr",
    "ppv": "precision",
    "npv": "npv",
}
OF_THE_SCORE = ("auc", "observed_expected")
STANDARD = ("prevalence", "selection_rate", "auc", "tpr", "fpr", "ppv", "npv", "observed_expected")


class Estimate(NamedTuple):
    """A value and its interval. Both are None where the value is undefined."""

    value: float | None = None
    interval: Interval | None = None


@dataclass(frozen=True)
class GroupMetrics:
    """``n`` is the group's rows or counts, and ``weight`` its size under any survey weights.

    ``curve`` is of those with a score and an outcome, who are ``scored`` distinct people.
    """

    n: float
    weight: float
    estimates: Mapping[str, Estimate]
    curve: Curve | None = None
    scored: float = 0


@dataclass(frozen=True)
class MetricsTable:
    """The groups of one column, or of several combined. Each has the same ``measures``."""

    by: tuple[str, ...]
    measures: tuple[str, ...]
    groups: Mapping[str, GroupMetrics]
    reference: str

    def ratio(self, group: str, measure: str) -> float | None:
        """A group's value over the reference group's."""
        own, other = (self.groups[g].estimates[measure].value for g in (group, self.reference))
        return None if own is None or other is None else share(own, other)


def metrics_table(
    sample: Sample, score: Floats | None, measures: tuple[str, ...], reference: str | None
) -> MetricsTable:
    """The table of decided rows in one partition. A score is NaN where it is blank.

    Unless it is named, the reference is the largest group that is known and compared.
    """

    def measure(rows: Codes) -> GroupMetrics | None:
        rows = rows if sample.weight is None else rows[sample.weight[rows] > 0]
        return _group_metrics(sample, rows, score, measures) if len(rows) else None

    partition = sample.partitions[-1]
    found = each_of(rows_of_each(sample.group, len(sample.names)), measure, len(sample))
    groups = {name: each for name, each in zip(sample.names, found, strict=True) if each}

    def rank(name: str) -> tuple[bool, bool, bool, float]:
        is_compared, is_known = (
            name not in partition.reported_only,
            name not in partition.undisclosed,
        )
        return name == reference, is_compared, is_known, groups[name].weight

    return MetricsTable(partition.by, measures, groups, max(groups, key=rank, default=""))


def _group_metrics(
    sample: Sample, rows: Codes, score: Floats | None, measures: tuple[str, ...]
) -> GroupMetrics:
    """Everyone counts in the selection rate, and those with an outcome in the other measures."""
    is_known = look_up(sample.label, rows) >= 0
    everyone = sample.take(rows).confusion
    known = everyone if is_known.all() else sample.take(rows[is_known]).confusion
    found = {}
    for measure, rate in RATES.items():
        counts = everyone if measure == "selection_rate" else known
        found[measure] = Estimate(counts.rate(rate), counts.interval(rate))
    curve, people = None, 0.0
    if score is not None and (is_scored := is_known & look_up(np.isfinite(score), rows)).any():
        scored = rows if is_scored.all() else rows[is_scored]
        design = sample.weight, sample.weight_is_count, sample.person
        curve, people = curve_of(sample.outcome, score, scored, *design), sample.people_in(scored)
        found["auc"] = auc_estimate(curve)
        if "observed_expected" in measures:
            found["observed_expected"] = observed_expected(curve)
    estimates = {measure: found.get(measure, Estimate()) for measure in measures}
    n = everyone.n if sample.weight_is_count else len(rows)
    return GroupMetrics(n, everyone.n, estimates, curve, people)


def auc_estimate(curve: Curve) -> Estimate:
    """The AUC with DeLong's variance, as an interval on the logit scale with Student's t.

    Where that variance is 0 or cannot be estimated, as under perfect separation, the interval is
    that of a rate among the people of the rarer outcome, whose variance bounds the AUC's.
    """
    if curve.auc is None:
        return Estimate()
    auc = min(curve.auc, 1.0)
    variance, size = _delong_variance(curve, auc)
    if size < 2 or variance < 1e-20 or not 0 < auc < 1:
        return Estimate(auc, rate_interval(auc, size))
    reach = -scipy.special.stdtrit(size - 1, TAIL) * np.sqrt(variance) / (auc * (1 - auc))
    low, high = scipy.special.expit(scipy.special.logit(auc) + np.array([-reach, reach]))
    return Estimate(auc, (float(low), float(high)))


def _delong_variance(curve: Curve, auc: float) -> tuple[float, float]:
    """The variance, clustered by person (Obuchowski, 1997), and the rarer outcome's people."""

    def placements(tp: Floats, fp: Floats) -> tuple[Floats, Floats]:
        """At each score, the share of the other outcome that a row is rightly ranked against."""
        return (
            1 - (fp[:-1] + fp[1:]) / (2 * curve.negatives),
            (tp[:-1] + tp[1:]) / (2 * curve.positives),
        )

    sampling, sizes = curve.sampling, []
    if sampling is None:
        squares, people = np.zeros(2), np.array([curve.positives, curve.negatives])
        for stretch in curve.stretches():
            sides = zip(stretch, placements(*stretch), strict=True)
            squares += [np.diff(counts) @ (placement - auc) ** 2 for counts, placement in sides]
        return float(sum(squares / (people * np.maximum(people - 1, 1)))), float(people.min())

    def by_person(values: Floats) -> Floats:
        person = sampling.person
        return values if person is None else np.asarray(np.bincount(person, values), dtype=float)

    assert curve.rows is not None
    influence, weights = np.zeros(1), (sampling.positive, sampling.negative)
    for weight, placement in zip(weights, placements(curve.tp, curve.fp), strict=True):
        sizes.append(size := kish_size(by_person(weight), False))
        own = by_person(weight / weight.sum() * np.repeat(placement - auc, curve.rows))
        influence = influence + own * np.sqrt(size / max(size - 1, 1))
    return float(influence @ influence), min(sizes)


def observed_expected(curve: Curve, tail: float = TAIL) -> Estimate:
    """Positives over the sum of the scores. As is usual, the interval takes that sum as fixed."""
    at_score = np.empty(len(curve.cutoffs) - 1)
    for part in chunks(len(at_score)):
        ends = slice(part.start, part.stop + 1)
        at_score[part] = np.diff(curve.tp[ends] + curve.fp[ends])
    expected = float(at_score @ curve.cutoffs[1:]) / curve.people
    if expected <= 0:
        return Estimate()
    prevalence = curve.positives / curve.people
    low, high = limits(prevalence, band(curve, 0, 0).size("prevalence"), tail)
    return Estimate(prevalence / expected, (float(low / expected), float(high / expected)))

"""The groups' rates, and the gap that is left, among people who are alike in some columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
import scipy

from fairness.arrays import Codes, Flags, Floats
from fairness.audit.diagnosis.column import FEWEST, FIRST, RARE, UNKNOWN, Column, Strata
from fairness.io.dataset import Dataset
from fairness.metrics.evaluation import Confusion
from fairness.metrics.intervals import TAIL, Interval, Rates, gap_interval
from fairness.metrics.measures import CELLS, MEASURES
from fairness.metrics.sample import Sample
from fairness.metrics.sampling import CellMoments
from fairness.policy.goal import GAP_RATES, Criterion, Rate

# The common mix of values must have this share in common with each group's own mix.
LEAST_OVERLAP = 0.4

# For each measure, the codes of the groups that are compared on it.
Compared = Mapping[str, Codes]
Change = Literal["narrower", "wider"]

MOST_SHOWN = 16


@dataclass(frozen=True, eq=False)
class Gap:
    """Each compared group's rates, on one mix of values for all of them."""

    samples: Mapping[str, Rates]

    @property
    def by_measure(self) -> dict[str, float]:
        return {measure: float(np.ptp(sample.rates)) for measure, sample in self.samples.items()}

    @property
    def size(self) -> float:
        return max(self.by_measure.values())

    def interval(self, among: int = 1, *, is_tuned: bool = False) -> Interval:
        """95%, or wide enough that so many such intervals hold together."""
        fewer = (scipy.special.ndtri(TAIL) / scipy.special.ndtri(TAIL / among)) ** 2
        samples = [Rates(rates, fewer * n) for rates, n in self.samples.values()]
        return gap_interval(samples, is_tuned=is_tuned)


def decided_rows(dataset: Dataset, rows: Codes, chance: Floats, weight: Floats | None) -> Sample:
    """These rows with their chances, apart from any of no weight."""
    cases = dataset.judged(rows, weight).decided(chance)
    return cases if weight is None else cases.take(weight > 0)


def gap_rates(dataset: Dataset, criterion: Criterion) -> tuple[Rate, ...]:
    """The criterion's rates or, with no outcomes, the selection rate."""
    return GAP_RATES[criterion if dataset.has_outcomes else "demographic-parity"]


def counted_groups(dataset: Dataset) -> list[int]:
    return [at for at, name in enumerate(dataset.groups) if name not in dataset.reported_only]


def compared_groups(cases: Sample, groups: Sequence[int], measures: Sequence[str]) -> Compared:
    """Those with enough people for a rate. A measure that fewer than two have is left out."""
    members = {group: cases.take(cases.group == group) for group in groups}
    enough = {
        measure: [g for g, own in members.items() if own.open_to(measure).people >= FEWEST]
        for measure in measures
    }
    return {measure: np.array(codes) for measure, codes in enough.items() if len(codes) > 1}


def gap_within(
    cases: Sample, column: Column | Strata | None, compared: Compared
) -> tuple[Gap | None, float]:
    """The gap, or None where the groups overlap too little, and how far they overlap.

    A value weighs as the harmonic mean of the groups' sizes in it, as in Mantel and Haenszel's
    difference: so one that a group lacks weighs nothing. With no column it is the plain gap.
    """
    values = column.alike(cases.rows) if column else np.full(len(cases), FIRST)
    groups = len(cases.names)
    cells = _table(cases, values, groups, cases.weight)
    is_survey = cases.weight is not None and not cases.weight_is_count
    squares = _table(cases, values, groups, cases.weights**2) if is_survey else cells
    samples, overlap = {}, 1.0
    for measure, codes in compared.items():
        whole = np.isin(CELLS, MEASURES[measure].whole.split())
        people = (cells[codes] * whole).sum(axis=2)
        mix = _common_mix(people)
        own = people / np.maximum(people.sum(axis=1, keepdims=True), np.finfo(float).tiny)
        overlap = min(overlap, float(np.minimum(own, mix).sum(axis=1).min()))
        if overlap >= LEAST_OVERLAP:
            factors = np.divide(mix, people, out=np.zeros_like(people), where=people > 0)
            counts = [
                _reweighted(cells[code] * whole, squares[code] * whole, factor)
                if cases.person is None
                else _reweighted_people(cases, code, measure, factor[values])
                for code, factor in zip(codes, factors, strict=True)
            ]
            rates, sizes = np.array([(c.rate(measure), c.size(measure)) for c in counts]).T
            samples[measure] = Rates(rates, sizes)
    return Gap(samples) if overlap >= LEAST_OVERLAP else None, overlap


def in_shared_strata(cases: Sample, strata: Strata, measure: str, groups: Codes) -> Flags:
    """The rows behind these groups' controlled rates: those in a stratum that all of them have."""
    values = strata.alike(cases.rows)
    cells = _table(cases, values, len(cases.names), cases.weight)[groups]
    mix = _common_mix(cells @ np.isin(CELLS, MEASURES[measure].whole.split()))
    return np.asarray((mix[values] > 0) & cases.is_open_to(measure) & np.isin(cases.group, groups))


def confirmed_change(
    within: Gap,
    plain: Gap,
    column: Column,
    halves: Sequence[Sample],
    compared: Compared,
    among: int,
) -> Change | None:
    """A change that is sure, although ``among`` columns were tried, and that each half shows."""
    low, high = within.interval(among)
    if low <= plain.size <= high:
        return None
    sign = np.sign(within.size - plain.size)
    for half in halves:
        after, before = (gap_within(half, by, compared)[0] for by in (column, None))
        if not (after and before and np.sign(after.size - before.size) == sign):
            return None
    return "wider" if sign > 0 else "narrower"


def _table(cases: Sample, values: Codes, groups: int, weight: Floats | None) -> Floats:
    """The sum of the weights by group, value and cell."""
    size = max(int(values.max()), FIRST) + 1
    place = (cases.group.astype(np.intp) * size + values) * 2 + ~cases.outcome
    selected = cases.chance if weight is None else cases.chance * weight
    every, chosen = (
        np.bincount(place, amounts, groups * size * 2).reshape(groups, size, 2)
        for amounts in (weight, selected)
    )
    return np.concatenate([chosen, np.maximum(every - chosen, 0)], axis=2)


def _common_mix(people: Floats) -> Floats:
    shared = people.min(axis=0) > 0
    shared[RARE] = False
    mix = np.zeros(len(shared))
    mix[shared] = 1 / (1 / people[:, shared]).sum(axis=0)
    return mix / (mix.sum() or 1)


def _reweighted(cells: Floats, squares: Floats, factor: Floats) -> Confusion:
    """A group whose people are each weighted by their value's ``factor``, and then add up to 1."""
    (tp, fp, fn, tn), spread = factor @ cells, factor**2 @ squares
    positives, negatives = (
        total**2 / square if square else 0.0
        for total, square in ((tp + fn, spread[::2].sum()), (fp + tn, spread[1::2].sum()))
    )
    return Confusion(
        tp, fp, fn, tn, positives, negatives, CellMoments(factor @ cells, np.diag(spread))
    )


def _reweighted_people(cases: Sample, group: int, measure: str, factor: Floats) -> Confusion:
    """The same from the rows, which alone know whose they are."""
    weighted = replace(cases, weight=cases.weights * factor, weight_is_count=False)
    theirs = (cases.group == group) & cases.is_open_to(measure) & (factor > 0)
    return weighted.take(theirs).confusion


def counts_by_value(cases: Sample, column: Column, measure: str) -> dict[int, dict[int, Confusion]]:
    """By the code of a common value, and then by group. Too few people have no entry."""
    cases = cases.open_to(measure)
    values = column.alike(cases.rows)
    people = np.bincount(values, cases.weight, RARE + 1)
    people[RARE] = 0
    common = [value for value in np.argsort(-people)[:MOST_SHOWN].tolist() if people[value]]
    counts: dict[int, dict[int, Confusion]] = {}
    for value in sorted(common, key=lambda value: (value == UNKNOWN, value)):
        alike = cases.take(values == value)
        for group in pd.unique(alike.group).tolist():
            if (theirs := alike.take(alike.group == group)).people >= FEWEST:
                counts.setdefault(value, {})[group] = theirs.confusion
    return counts

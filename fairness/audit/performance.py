"""How well the score and the decisions do in each group: the standard tables, and the evidence."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from fairness.arrays import Codes, Flags, Floats, look_up
from fairness.audit.recorded import Recorded
from fairness.audit.scored_data import ScoredData
from fairness.io.dataset import Dataset
from fairness.metrics.calibration import are_probabilities, surely_benefits
from fairness.metrics.curves import Curve
from fairness.metrics.intervals import TAIL
from fairness.metrics.sample import Sample
from fairness.metrics.standard_table import (
    OF_THE_SCORE,
    STANDARD,
    MetricsTable,
    metrics_table,
    observed_expected,
)


def policy_tables(
    scored: ScoredData, sample: Sample, references: Sequence[str | None]
) -> tuple[MetricsTable, ...]:
    """On the rows that have an outcome, as the verdict is. The score is before any scorecard."""
    dataset = scored.dataset
    used = scored.part("all")
    parts = [(look_up(dataset.sample.rows, used.rows), used.score)]
    if dataset.unused:
        parts.append((dataset.unused.sample.rows, scored.unused_scores))
    sample = _rows_where(sample, sample.is_decided & (sample.label >= 0))
    measures = _measures(dataset, scored.known_scores())
    return tuple(_tables(sample, _scores_of(sample, parts), measures, references))


def recorded_tables(
    recorded: Recorded, references: Sequence[str | None]
) -> tuple[MetricsTable, ...]:
    """Where only one decision has outcomes, only its predictive value can be measured."""
    record, score = recorded.record, None
    sample = _rows_where(record.sample, record.sample.is_decided)
    if record.dataset is None:
        measures: tuple[str, ...] = ("selection_rate",)
    elif recorded.only_for:
        measures = "selection_rate", "ppv" if recorded.only_for == "selected" else "npv"
    else:
        if scored := record.scored:
            parts = (each for each in (scored, scored.unused) if each)
            score = _scores_of(
                sample, [(p.sample.rows, p.score) for p in parts if p.score is not None]
            )
        measures = _measures(record.scored or record.dataset, score)
    return tuple(_tables(sample, score, measures, references))


def _rows_where(sample: Sample, is_kept: Flags) -> Sample:
    return sample if is_kept.all() else sample.take(is_kept)


def _scores_of(sample: Sample, parts: Sequence[tuple[Codes, Floats]]) -> Floats:
    """The score of each row, or NaN. ``parts`` are positions in the table, with their scores."""
    if parts and np.array_equal(parts[0][0], sample.rows):
        return parts[0][1]
    last = max(rows.max(initial=0) for rows in (sample.rows, *(rows for rows, _ in parts)))
    by_position = np.full(last + 1, np.nan)
    for rows, score in parts:
        by_position[rows] = score
    return by_position[sample.rows]


def _measures(dataset: Dataset, score: Floats | None) -> tuple[str, ...]:
    if score is None:
        return tuple(measure for measure in STANDARD if measure not in OF_THE_SCORE)
    if holds_probabilities(dataset, score):
        return STANDARD
    return tuple(measure for measure in STANDARD if measure != "observed_expected")


def holds_probabilities(dataset: Dataset, score: Floats) -> bool:
    """Whether a dataset's scores can be read as probabilities of its positive outcome."""
    return not (dataset.lower_is_positive or dataset.score_order) and are_probabilities(score)


def _tables(
    sample: Sample,
    score: Floats | None,
    measures: tuple[str, ...],
    references: Sequence[str | None],
) -> Iterator[MetricsTable]:
    for at, reference in enumerate(references):
        yield metrics_table(sample.by(at), score, measures, reference)


@dataclass(frozen=True, eq=False)
class ScoreQuality:
    """What is sure about each group's probabilities. Any of it is wrong at most 5% of the time.

    The scores are on average ``too_low`` or ``too_high`` for some groups, which are given with
    their observed / expected. For the ``useful`` ones, the net benefit at ``cutoff`` is above that
    of selecting everybody or nobody.
    """

    curves: Mapping[str, Curve]
    cutoff: float
    too_low: Mapping[str, float]
    too_high: Mapping[str, float]
    useful: Sequence[str]

    @classmethod
    def of(cls, curves: Mapping[str, Curve], cutoff: float | None) -> Self:
        """Without a cutoff between 0 and 1, it is the prevalence, where a score can gain most."""
        if cutoff is None or not 0 < cutoff < 1:
            everyone = sum(curve.people for curve in curves.values())
            cutoff = sum(curve.positives for curve in curves.values()) / everyone
        # The two kinds of claim have half of the 5% each, which the groups share (Bonferroni).
        tail, too_low, too_high = TAIL / len(curves), {}, {}
        for name, curve in curves.items():
            ratio, interval = observed_expected(curve, tail / 2)
            if ratio is not None and interval and interval[0] > 1:
                too_low[name] = ratio
            elif ratio is not None and interval and interval[1] < 1:
                too_high[name] = ratio
        useful = [name for name, curve in curves.items() if surely_benefits(curve, cutoff, tail)]
        return cls(curves, cutoff, too_low, too_high, useful)

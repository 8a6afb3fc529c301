"""Worst-case bounds on each group's rates, over every way to fill in the missing values."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fairness.arrays import Flags
from fairness.metrics.evaluation import Confusion, Evaluation, Extremes
from fairness.metrics.measures import MEASURES
from fairness.metrics.sample import BLANK, NOT_IN_YET, Sample, confusion_of
from fairness.policy.goal import Rate


def with_blanks(evaluation: Evaluation, blanks: Sample | None, partition: int = -1) -> Evaluation:
    """Add to an evaluation of complete rows the bounds that the rows with ``blanks`` allow."""
    if blanks is None or not len(due := blanks.take(blanks.label != NOT_IN_YET)):
        return evaluation
    rates = evaluation.gap_rates
    bounds = {rate: extremes(evaluation.compared, due, rate, partition) for rate in rates}
    return replace(evaluation, extremes=bounds)


def extremes(
    groups: Mapping[str, Confusion], blanks: Sample, rate: Rate, partition: int = -1
) -> Extremes:
    """Each group's counts with the blanks filled in to make a rate lowest, and to make it highest.

    Each end is worked out alone, so someone with no group counts against every group in turn.
    """
    found = {}
    for name, known in groups.items():
        is_member, could_be = blanks.may_be_in(name, partition)
        theirs, is_member = blanks.take(is_member | could_be), is_member[is_member | could_be]
        lowest, highest = (_filled(theirs, is_member, rate, up=up) for up in (False, True))
        found[name] = known + lowest, known + highest
    return found


def _filled(rows: Sample, is_member: Flags, rate: Rate, *, up: bool) -> Confusion:
    """The counts that these rows add when filled in to move a rate ``up``, or down.

    A row that is surely in the rate's denominator always counts. Any other counts only if that
    moves the rate the wanted way.
    """
    of_negatives, of_positives = MEASURES[rate].among
    must_count = is_member & ((rows.label != BLANK) | (of_negatives and of_positives))
    may_count = np.select([rows.label == 0, rows.label == 1], [of_negatives, of_positives], True)
    chance = rows.most if up else rows.least
    share = may_count * np.where(must_count, 1.0, chance if up else 1 - chance)
    weight, counted = share if rows.weight is None else share * rows.weight, share > 0
    return confusion_of(
        np.full(np.count_nonzero(counted), not of_negatives),
        np.where(must_count, chance, float(up))[counted],
        weight=weight[counted],
        weight_is_count=rows.weight is None or rows.weight_is_count,
        person=None if rows.person is None else rows.person[counted],
    )

"""Segments that suffer a mistake far more often: found on one half, confirmed on the other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from fairness.arrays import Flags, Floats
from fairness.audit.diagnosis.column import FEWEST, Column
from fairness.audit.diagnosis.search import Where, far_above, propose
from fairness.metrics.intervals import Interval, limits
from fairness.metrics.measures import MISTAKES
from fairness.metrics.sample import Sample
from fairness.runtime import each_of

# The 5% chance of a false claim is shared out (Bonferroni): half to each mistake, and most of
# that to its first proposal.
_TAILS = (0.015, 0.005, 0.005)
# A segment was chosen for looking bad, so other people need show only this much of "far above".
_REPEATED = 2 / 3
_ALIKE = 0.9
# A score that tells a segment from the rest with this AUC is all that the segment says.
_RESTATED = 0.97
# Simulated tables start from small seeds, and their columns must not follow the halves.
_STREAM = 5_915_587


@dataclass(frozen=True)
class Segment:
    """The people who meet every condition in ``where``, among those open to a ``mistake``.

    All figures are the confirming half's. ``others`` is the rate of everyone else, and ``excess``
    the mistakes beyond what that rate would give. ``today`` is the same people's rate under
    today's cutoff, where the policy is another.
    """

    where: Where
    mistake: str
    people: float
    rate: float
    interval: Interval
    others: float
    excess: float
    today: float | None = None


def halves_of(sample: Sample, seed: int) -> tuple[Sample, Sample]:
    """Two random halves of the people. A row of counts can be in both."""
    random = np.random.default_rng([_STREAM, seed])
    if sample.weight_is_count and sample.person is None:
        whole, fraction = np.divmod(sample.weights, 1)
        first = random.binomial(whole.astype(np.int64), 0.5) + fraction / 2
        parts = (first, sample.weights - first)
        one, other = (replace(sample, weight=part).take(part > 0) for part in parts)
        return one, other
    who = sample.rows if sample.person is None else sample.person
    is_first = (random.random(int(who.max()) + 1) < 0.5)[who]
    return sample.take(is_first), sample.take(~is_first)


def find_segments(
    finding: Sample,
    confirming: Sample,
    columns: Sequence[Column],
    mistakes: Sequence[str] = MISTAKES,
) -> list[Segment]:
    """The confirmed segments, with the most excess mistakes first."""

    def find(mistake: str) -> list[Segment]:
        proposed = propose(finding, mistake, columns)
        return list(_confirmed(proposed, mistake, confirming.open_to(mistake), columns))

    segments = chain.from_iterable(each_of(mistakes, find, len(finding)))
    return sorted(segments, key=lambda segment: -segment.excess)


def measure_again(segment: Segment, cases: Sample, columns: Sequence[Column]) -> Segment:
    """The same people under other decisions."""
    cases = cases.open_to(segment.mistake)
    return _measure(segment.where, segment.mistake, cases, members(segment.where, cases, columns))


def is_alike(one: Segment, other: Segment, cases: Sample, columns: Sequence[Column]) -> bool:
    """Whether two segments are about one mistake, and nearly the same people."""
    cases = cases.open_to(one.mistake)
    first, second = (members(segment.where, cases, columns) for segment in (one, other))
    both, either = cases.weights @ (first & second), cases.weights @ (first | second)
    return one.mistake == other.mistake and bool(both >= _ALIKE * either)


def restates(segment: Segment, score: Floats, cases: Sample, columns: Sequence[Column]) -> bool:
    """Whether a segment is just the people with the highest scores, or with the lowest.

    Those are bound to hold the wrong flags or the misses. ``score`` has one for each of ``cases``.
    """
    inside, one_group = members(segment.where, cases, columns), np.zeros_like(cases.group)
    auc = Sample.of(inside, one_group, ["all"], cases.weight).curves(score).groups["all"].auc
    return auc is not None and max(auc, 1 - auc) >= _RESTATED


def members(where: Where, cases: Sample, columns: Sequence[Column]) -> Flags:
    named = {column.name: column for column in columns}
    tests = [named[c.column].spans[c].holds(named[c.column].codes[cases.rows]) for c in where]
    return np.asarray(np.all(tests, axis=0))


def _confirmed(
    proposed: Sequence[Sequence[Where]], mistake: str, cases: Sample, columns: Sequence[Column]
) -> Iterator[Segment]:
    """A segment must also stand out without the people of an earlier one, or it is an echo."""
    fresh = np.ones(len(cases), dtype=bool)
    for wordings, share in zip(proposed, _TAILS, strict=False):
        for where in wordings:
            inside, tail = members(where, cases, columns), share / len(wordings)
            if _stands_out(cases, inside, mistake, tail) and (
                fresh.all() or _stands_out(cases.take(fresh), inside[fresh], mistake, tail)
            ):
                fresh &= ~inside
                yield _measure(where, mistake, cases, inside)
                break


def _stands_out(cases: Sample, inside: Flags, mistake: str, tail: float) -> bool:
    sides = cases.take(inside), cases.take(~inside)
    if min(side.people for side in sides) < FEWEST:
        return False
    counts = [side.confusion for side in sides]
    rate, others = rates = np.array([each.rate(mistake) for each in counts])
    low, high = limits(rates, [each.size(mistake) for each in counts], tail)
    is_sure = rate - others > np.hypot(rate - low[0], high[1] - others)
    return bool(is_sure and rate - others >= _REPEATED * far_above(others))


def _measure(where: Where, mistake: str, cases: Sample, inside: Flags) -> Segment:
    theirs = cases.take(inside)
    counts, others = theirs.confusion, cases.take(~inside).confusion.rate(mistake)
    rate, interval = counts.rate(mistake), counts.interval(mistake)
    assert rate is not None and interval is not None and others is not None
    return Segment(
        where, mistake, theirs.people, rate, interval, others, counts.n * (rate - others)
    )

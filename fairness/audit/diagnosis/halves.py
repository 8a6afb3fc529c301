"""Splitting the people in two: one half to find a claim, and the other to confirm it."""

from dataclasses import replace

import numpy as np

from fairness.metrics.sample import Sample

# No figure is given for fewer people than this, so that none describes anybody in particular.
FEWEST = 30
# Simulated tables start from small seeds, and their columns must not follow the halves.
_STREAM = 5_915_587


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

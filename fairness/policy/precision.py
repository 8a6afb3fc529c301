"""Threshold comparisons that give one answer for every way of writing a float32.

One program writes a float32 as 0.7 and the next as 0.699999988079071. Both must fall on the same
side of a threshold. Any other number is compared as an ordinary double.
"""

import numpy as np

from fairness.arrays import Codes, Flags, Floats

# From here up a float32 cannot tell cents apart, so two distinct amounts could be mistaken for
# forms of one number. Such numbers are compared as doubles.
_LARGEST = 2**17


def misplaced(cutoff: float) -> list[float]:
    """The forms of ``float32(cutoff)`` for which ``number >= cutoff`` gives the wrong answer.

    >>> misplaced(0.7), misplaced(0.5), misplaced(0.1)
    ([0.699999988079071], [], [])
    """
    if not abs(cutoff) < _LARGEST:
        return []
    single = np.float32(cutoff)
    shortest, widened = float(np.format_float_scientific(single)), float(single)
    # Spreadsheets keep 15 or 16 digits.
    forms = {shortest, widened, float(f"{widened:.15g}"), float(f"{widened:.16g}")}
    reached = cutoff in forms or shortest >= cutoff
    return sorted(form for form in forms if (form >= cutoff) != reached)


def reaches(numbers: Floats, cutoff: float) -> Flags:
    """Which numbers are at or above a cutoff.

    >>> reaches(np.array([0.7, np.float32(0.7), 0.69999999]), 0.7).tolist()
    [True, True, False]
    """
    reached: Flags = numbers >= cutoff
    for number in misplaced(cutoff):
        reached ^= numbers == number
    return reached


def count_below(rising: Floats, cutoffs: Floats) -> Codes:
    """For each cutoff, how many of the distinct, sorted numbers in ``rising`` are below it."""
    below: Codes = np.searchsorted(rising, cutoffs)
    # A plain search is right unless another number lies within float32 rounding of the cutoff.
    radius = np.minimum(np.abs(cutoffs), _LARGEST) * 2.0**-22
    starts, ends = np.searchsorted(rising, [cutoffs - radius, cutoffs + radius])
    equal = rising[np.minimum(below, len(rising) - 1)] == cutoffs
    for place in np.flatnonzero(ends - starts > equal):
        near = rising[starts[place] : ends[place]]
        below[place] = ends[place] - np.count_nonzero(reaches(near, cutoffs[place]))
    return below


def shortened(numbers: Floats) -> Floats:
    """Replace each float32 that was widened to a double by its shortest decimal form.

    >>> shortened(np.array([np.float32(0.7), 0.7, 0.69999999, np.nan])).tolist()
    [0.7, 0.7, 0.69999999, nan]
    """
    single = np.where(np.abs(numbers) < _LARGEST, numbers, np.nan).astype(np.float32)
    widened = (np.abs(numbers - single) <= 1e-14 * np.abs(numbers)) & (single % 1 != 0)
    distinct, places = np.unique(single[widened], return_inverse=True)
    numbers = numbers.copy()
    numbers[widened] = distinct.astype(str).astype(np.float64)[places]
    return numbers


def between_singles(cutoffs: Floats) -> Floats:
    """Move each cutoff to halfway between two float32 values, where a plain ``>=`` is right."""
    single = cutoffs.clip(-_LARGEST, _LARGEST).astype(np.float32)
    halfway = single.astype(np.float64) / 2 + np.nextafter(single, np.float32(np.inf)) / 2
    return np.where(np.abs(cutoffs) < _LARGEST, halfway, cutoffs)

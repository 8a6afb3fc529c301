"""Threshold comparisons that give one answer for every way of writing a float32.

One program writes a float32 as 0.7 and the next as 0.699999988079071. Both must fall on the same
side of a threshold. Any other number is compared as an ordinary double.
"""

from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np

from fairness.arrays import Codes, Flags, Floats

# From here up a float32 cannot tell cents apart, so two distinct amounts could be mistaken for
# forms of one number. Such numbers are compared as doubles.
_LARGEST = 2**17
# A printed cutoff keeps at least this many significant digits, and this many decimals.
_LEAST_DIGITS, _LEAST_DECIMALS = 4, 2
# A cutoff with more characters than this was computed, not typed.
_LONGEST_TYPED = 12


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


def in_full(number: float) -> str:
    """The shortest text that reads back as the same number.

    >>> in_full(25.0), in_full(2 / 3), in_full(-0.0)
    ('25', '0.6666666666666666', '0')
    """
    return repr(float(number) + 0.0).removesuffix(".0")


def rounded_down(cutoffs: Floats, rising: Floats) -> Floats:
    """Round cutoffs down to the fewest digits that leave every score on the same side of them.

    ``rising`` has the distinct scores, sorted. A short cutoff that is none of them stays as it is.

    >>> rounded_down(np.array([2 / 3, 0.12345]), np.array([1 / 3, 0.66665, 2 / 3])).tolist()
    [0.66666, 0.12345]
    """
    result, below = cutoffs.copy(), count_below(rising, cutoffs)
    is_score = rising[np.minimum(below, len(rising) - 1)] == cutoffs
    is_long = np.array([len(repr(each)) > _LONGEST_TYPED for each in cutoffs.tolist()], dtype=bool)
    places = np.flatnonzero(np.isfinite(cutoffs) & (is_score | is_long))
    exact = [Decimal(repr(each)) for each in shortened(cutoffs).tolist()]
    for digits in range(_LEAST_DIGITS, 18):
        if not len(places):
            break
        tried = np.array([_floor(exact[place], digits) for place in places], dtype=float)
        same = count_below(rising, tried) == below[places]
        result[places[same]], places = tried[same], places[~same]
    return result


def _floor(number: Decimal, digits: int) -> float:
    digits = max(digits, number.adjusted() + 1 + _LEAST_DECIMALS)
    return float(Context(digits, ROUND_FLOOR).create_decimal(number))

"""What an input looked like in fitting, and the one comparison of new rows with that.

A comparison only counts rows against limits that the profile fixes, so its result does not depend
on their order or batches. ``docs/methods.md`` gives its error rates.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from fairness.arrays import Codes, Floats, sample_rows
from fairness.errors import InputError
from fairness.findings import Finding, accepted_codes
from fairness.policy.bins import folded, numbers_in, texts_in
from fairness.policy.inputs import MISSING
from fairness.wording import listing

# Every number in a profile is a mean of this many rows, and every category is shared by as many.
FEWEST_ROWS = 10
_FEWEST_NUMBERS, _MOST_ROWS, _MOST_CATEGORIES = 30, 10_000, 100
# The range leaves out this share of the rows at each end.
_TRIMMED = 0.005
# A change of units multiplies, so a number is far off only if it is this many times an end of the
# range, or this many times smaller than the profile's ``size``.
_BEYOND, _TINY = 1.25, 10
# Among numbers below this size, a small whole one may be a code, an age or a count.
_SMALL = 500
# A whole number this near the range is a rare code or count, such as 1 below a range of 2 to 16.
_STEPS = 3
# Probabilities are often tiny, so they have shrunk only if all are under this share of the highest.
_SHRUNK = 0.02
_MOST, _COMMON = 0.5, 0.1
_SIGNIFICANCE = 0.001


@dataclass(frozen=True)
class Profile:
    """One input in the rows that were fitted on. What is None is not known, and is not checked.

    ``rows`` is how many it describes. ``size`` is the first quartile of the absolute non-zero
    numbers. ``blank`` and ``other`` are the shares of rows with no value, and with a category that
    is too rare to list. Files before version 3 have only the range and the quartiles.
    """

    low: float | None = None
    quartiles: tuple[float, float, float] | None = None
    high: float | None = None
    size: float | None = None
    is_probability: bool | None = None
    blank: float | None = None
    categories: tuple[str, ...] | None = None
    other: float | None = None
    rows: int | None = None

    @classmethod
    def of_scores(cls, scores: Floats, counts: Floats | None = None) -> Self:
        """A missing score is never decided, so blanks are no part of this profile."""
        is_probability = bool(scores.min() >= 0 and scores.max() <= 1)
        return replace(cls.of_numbers(scores, counts), blank=None, is_probability=is_probability)

    @classmethod
    def of_numbers(cls, cells: Any, counts: Floats | None = None) -> Self:
        """``counts`` is how many people each row stands for.

        >>> Profile.of_numbers(np.arange(1.0, 101)).quartiles
        (25.5, 50.5, 75.5)
        """
        sample = numbers_in(cells.take(_people(len(cells), counts)))
        numbers = np.sort(sample[np.isfinite(sample)])
        blank, sizes = _share(len(sample) - len(numbers), len(sample)), numbers[numbers != 0]
        if len(sizes) < _FEWEST_NUMBERS:
            return cls(blank=blank, rows=len(sample))
        trimmed = math.ceil(_TRIMMED * len(sizes))
        first, median, third = (_around(numbers, share) for share in (0.25, 0.5, 0.75))
        return cls(
            low=_mean(numbers[trimmed:][:FEWEST_ROWS]),
            quartiles=(first, median, third),
            high=_mean(numbers[:-trimmed][-FEWEST_ROWS:]),
            size=_around(np.sort(np.abs(sizes)), 0.25),
            blank=blank,
            rows=len(sample),
        )

    @classmethod
    def of_categories(cls, cells: Any, counts: Floats | None = None) -> Self:
        people = _people(len(cells), counts)
        found = _categories(cells.take(people))
        blank = found.pop("", 0)
        common = sorted(
            (text for text in found if found[text] >= FEWEST_ROWS), key=lambda t: (-found[t], t)
        )[:_MOST_CATEGORIES]
        other = found.total() - sum(found[text] for text in common)
        return cls(
            blank=_share(blank, len(people)),
            categories=tuple(sorted(common)),
            other=_share(other, len(people)),
            rows=len(people),
        )


def _people(rows: int, counts: Floats | None) -> Codes:
    """The row of each person in a fixed sample of at most 10,000."""
    if counts is None:
        return sample_rows(rows)
    ends = np.cumsum(counts)
    size = int(np.clip(ends[-1], 1, _MOST_ROWS))
    return np.asarray(np.searchsorted(ends, (np.arange(size) + 0.5) * ends[-1] / size))


def _share(part: float, whole: float) -> float:
    return round(float(part / whole), 2)


def _around(ordered: Floats, share: float) -> float:
    return _mean(ordered[int(share * len(ordered)) - FEWEST_ROWS // 2 :][:FEWEST_ROWS])


def _mean(ordered: Floats) -> float:
    """The mean, to two digits of the numbers' spread."""
    least, most = ordered[[0, -1]].tolist()
    if not (spread := most / 2 - least / 2):
        return float(least) + 0.0
    return round(float((ordered / len(ordered)).sum()), 1 - math.floor(math.log10(spread))) + 0.0


def _categories(cells: Any, weight: Floats | None = None) -> Counter[str]:
    """The number of rows with each value, as it is matched. Blanks are under ""."""
    codes, texts = texts_in(cells)
    found: Counter[str] = Counter()
    for text, rows in zip(texts, np.bincount(codes, weight).tolist(), strict=False):
        found["" if folded(text) in MISSING else folded(text)] += rows
    return +found


class Difference(NamedTuple):
    """A way in which new rows are unlike a profile. It ``stops`` if chance cannot explain it."""

    finding: Finding
    stops: bool


class InputCheck:
    """Counts how new rows compare with the profile of the score, or of a ``column``.

    ``known`` has the categories that a model or a scorecard lists, and is None for numbers.
    """

    def __init__(
        self, profile: Profile, column: str | None = None, known: Container[str] | None = None
    ) -> None:
        self._profile, self._column, self._known = profile, column, known
        self._counts: defaultdict[str, Any] = defaultdict(int)
        self._new: Counter[str] = Counter()
        self._least, self._most = math.inf, -math.inf

    def add(self, cells: Any, counts: Floats | None = None) -> Self:
        """Count a batch. ``counts`` is how many people each row stands for."""
        if self._known is None:
            self._add_numbers(numbers_in(cells), counts)
            return self
        found, listed = _categories(cells, counts), self._profile.categories or ()
        self._counts["rows"] += found.total()
        self._counts["blank"] += found.pop("", 0)
        self._new.update({t: found[t] for t in found if t not in self._known and t not in listed})
        return self

    def _add_numbers(self, numbers: Floats, counts: Floats | None) -> None:
        profile, finite = self._profile, np.isfinite(numbers)
        self._least = min(self._least, numbers.min(initial=math.inf, where=finite))
        self._most = max(self._most, numbers.max(initial=-math.inf, where=finite))
        floor, ceiling = self._limits()
        beyond = (numbers < floor) | (numbers > ceiling)
        if beyond.any() and not self._is_probability:
            distance = np.abs(numbers - np.clip(numbers, profile.low, profile.high))
            beyond &= (distance > _STEPS) | (numbers != np.floor(numbers))
        # Zero is the same in any units, so it is no evidence unless it is itself out of range.
        kinds = {"numbers": finite, "beyond": beyond, "telling": beyond | (numbers != 0)}
        kinds["far"] = beyond | self._is_tiny(numbers)
        if profile.quartiles and profile.low is not None and profile.high is not None:
            kinds |= {"low": numbers < profile.quartiles[0], "high": numbers > profile.quartiles[2]}
            kinds["outside"] = (numbers < profile.low) | (numbers > profile.high)
        for kind, rows in kinds.items():
            found = rows & finite
            self._counts[kind] += np.count_nonzero(found) if counts is None else counts[found].sum()
        self._counts["rows"] += len(numbers) if counts is None else counts.sum()
        self._counts["blank"] = self._counts["rows"] - self._counts["numbers"]

    @property
    def _is_probability(self) -> bool:
        profile = self._profile
        if profile.rows is None and profile.low is not None and profile.high is not None:
            return self._column is None and 0 <= profile.low < profile.high - 0.5 <= 0.5
        return bool(profile.is_probability)

    def _limits(self) -> tuple[float, float]:
        """The numbers beyond which one is far off. They are wider for a profile of few rows."""
        low, high, rows = self._profile.low, self._profile.high, self._profile.rows
        if low is None or high is None:
            return -math.inf, math.inf
        factor, half = _BEYOND + (100 / rows if rows else 0), high / 2 - low / 2
        if self._is_probability:  # whose ratios mean little near 0
            return low - factor * half, high + factor * half
        return (
            low / factor if low > 0 else min(low * factor, low - half),
            high / factor if high < 0 else max(high * factor, high + half),
        )

    def _is_tiny(self, numbers: Floats) -> Any:
        """Which numbers are far smaller than usual, though not zero."""
        profile = self._profile
        size = profile.size or (profile.quartiles[0] if profile.quartiles else 0)
        if self._is_probability:
            return False
        return (np.abs(numbers) < size / _TINY) & (
            numbers != (np.floor(numbers) if size < _SMALL else 0)
        )

    def differences(self) -> Iterator[Difference]:
        """What the rows so far show. A mere shift is reported only if nothing else is."""
        found = [*self._other_scale(), *self._mostly_blank(), *self._new_category()]
        yield from found or self._shifted()

    def _excess(
        self, finding: Finding, count: float, total: float, usual: float, limit: float
    ) -> Iterator[Difference]:
        """A difference if the share is over ``limit``. It stops if surely halfway there."""
        if count > limit * total:
            usual = min(usual + 3 / (self._profile.rows or math.inf), 1)  # the rule of three
            yield Difference(finding, _surely_over(count, total, (usual + limit) / 2))

    def _other_scale(self) -> Iterator[Difference]:
        far, telling = self._counts["far"], self._counts["telling"]
        if self._is_probability and (self._least < -0.5 or self._most > 1.5):
            template = (
                "The scores are on another scale than those that the policy was tuned on. Those "
                "were from 0 to 1, and here some are far from that, such as {example:g}. Give them "
                "in the same units, and empty any cell that stands for 'not known'."
            )
            example = self._least if self._least < -0.5 else self._most
            yield Difference(
                Finding.of("scores-on-other-scale", template, "warning", example=example), True
            )
        elif far or self._has_shrunk:
            finding = self._about_numbers(
                "on-other-scale", "are on another scale than", "Give them in the same units."
            )
            if self._has_shrunk:
                yield Difference(finding, True)
            else:  # A few probabilities can be far from the usual ones, and still be right.
                found = self._excess(finding, far, telling, 0, _MOST)
                yield from (each for each in found if each.stops or not self._is_probability)

    @property
    def _has_shrunk(self) -> bool:
        """Whether many probabilities are all tiny, as after a second division by 100."""
        limit, quartiles = _SHRUNK * (self._profile.high or 0), self._profile.quartiles
        was_rare = quartiles is not None and limit < quartiles[2]
        is_many = self._counts["numbers"] >= _FEWEST_NUMBERS
        return bool(self._is_probability and was_rare and is_many and self._most < limit)

    def _mostly_blank(self) -> Iterator[Difference]:
        if (usual := self._profile.blank) is None:
            return
        blank, rows = self._counts["blank"], self._counts["rows"]
        finding = Finding.of(
            "column-mostly-blank",
            "{column!r} is empty or unreadable in {blank:,.0f} of {rows:,.0f} rows, against "
            "{usual:.0%} in fitting. Fill it in, or fit again without it.",
            "warning",
            column=self._column,
            blank=blank,
            rows=rows,
            usual=usual,
        )
        yield from self._excess(finding, blank, rows, usual, usual + _MOST * (1 - usual))

    def _new_category(self) -> Iterator[Difference]:
        if (usual := self._profile.other) is None or not self._new:
            return
        new, rows = self._new.total(), self._counts["rows"]
        finding = Finding.of(
            "new-category",
            "In {new:,.0f} of {rows:,.0f} rows, {column!r} holds values that were not seen in "
            "fitting, such as {example}. Spell them as they were then, or fit again.",
            "warning",
            column=self._column,
            new=new,
            rows=rows,
            example=listing([min(self._new, key=lambda text: (-self._new[text], text))]),
        )
        yield from self._excess(finding, new, rows, usual, _COMMON + 3 * usual)

    def _shifted(self) -> Iterator[Difference]:
        """The numbers have moved, have become all the same, or too often leave the range."""
        counts, total, quartiles = self._counts, self._counts["numbers"], self._profile.quartiles
        has_moved = max(counts["low"], counts["high"]) > total / 2
        is_flat = self._least == self._most and len(set(quartiles or ())) > 1
        usual = _TRIMMED + FEWEST_ROWS / (self._profile.rows or math.inf)
        has_spread = _surely_over(counts["outside"], total, _COMMON + 2 * usual)
        has_changed = total >= _FEWEST_NUMBERS and (has_moved or is_flat or has_spread)
        if has_changed or _surely_over(counts["beyond"], total, usual):
            remedy = (
                "Check that they are made in the same way, and whether the people have changed."
            )
            yield Difference(self._about_numbers("shifted", "differ from", remedy), False)

    def _about_numbers(self, kind: str, verb: str, remedy: str) -> Finding:
        profile, is_score = self._profile, self._column is None
        subject = "The scores" if is_score else "The numbers in {column!r}"
        those = "those that the policy was tuned on" if is_score else "those in fitting"
        ranges = "They run from {least:.6g} to {most:.6g}"
        if profile.quartiles:
            ranges += (
                ", and those from about {low:.6g} to {high:.6g}, with a median of {median:.6g}"
            )
        return Finding.of(
            f"{'scores' if is_score else 'column'}-{kind}",
            f"{subject} {verb} {those}. {ranges}. {remedy}",
            "warning",
            column=self._column,
            least=self._least,
            most=self._most,
            low=profile.low,
            high=profile.high,
            median=profile.quartiles and profile.quartiles[1],
        )


def _surely_over(count: float, total: float, share: float) -> bool:
    """An exact one-sided binomial test that ``count`` of ``total`` is more than ``share``."""
    if count <= share * total:
        return False
    from scipy.special import betainc

    return bool(betainc(count, total - count + 1, share) < _SIGNIFICANCE)


def compare_inputs(checks: Iterable[InputCheck], accept: str | Iterable[str] = ()) -> list[Finding]:
    """Every finding of these checks. Raises ``InputError`` at those that stop, unless accepted."""
    found = [each for check in checks for each in check.differences()]
    accepted = accepted_codes(accept)
    if refused := [each for each, stops in found if stops and each.code not in accepted]:
        codes = listing(dict.fromkeys(each.code for each in refused))
        messages = " ".join(each.message for each in refused)
        raise InputError(f"{messages} To carry on as it is, accept {codes}.", setting="accept")
    return [each.finding for each in found]


def input_warnings(checks: Iterable[InputCheck], accept: str | Iterable[str]) -> list[Finding]:
    """As ``compare_inputs``, without shifts: an array can be any subset of the people."""
    accepted = accepted_codes(accept)
    found = compare_inputs(checks, accepted)
    return [f for f in found if f.code not in accepted and not f.code.endswith("-shifted")]

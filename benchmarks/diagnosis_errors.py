"""How often a diagnosis claims what is not there, and how often it finds what is.

python -m benchmarks.diagnosis_errors [--tables 400]
"""

import argparse
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from fairness.arrays import Flags
from fairness.audit.diagnosis.column import Column
from fairness.audit.diagnosis.segments import find_segments, halves_of, members
from fairness.audit.diagnosis.within import compared_groups, confirmed_change, gap_within
from fairness.metrics.measures import MISTAKES
from fairness.metrics.sample import Sample

KINDS = ("plain", "survey weights", "counts", "repeated people")
PLANTED = 200


def noise(random: Generator, kind: str, rows: int = 4000) -> tuple[Sample, list[Column]]:
    """Half are positives. Whatever their ten columns hold, 30% of each outcome get a mistake."""
    person = np.arange(rows) // (5 if kind == "repeated people" else 1)
    people = person[-1] + 1
    columns = [Column.of_numbers(f"x{at}", random.normal(size=people)[person]) for at in range(5)]
    for at, size in enumerate((2, 3, 4, 8, 40)):
        codes = random.integers(size, size=people)[person]
        columns.append(Column.of_values(f"c{at}", codes, [f"v{code}" for code in range(size)]))
    outcome, wrong = ((random.random(people) < share)[person] for share in (0.5, 0.3))
    cases = Sample.of(outcome, columns[5].codes % 2, "ab").decided((outcome ^ wrong) * 1.0)
    if kind == "counts":  # each row's people, parted into those with a mistake and the others
        counts = random.integers(1, 20, rows)
        mistakes = random.binomial(counts, 0.3)
        twice = cases.take(np.tile(cases.rows, 2))
        chance, weight = np.append(~outcome, outcome) * 1.0, np.append(mistakes, counts - mistakes)
        counted = replace(twice.decided(chance), weight=weight * 1.0, weight_is_count=True)
        return counted.take(weight > 0), columns
    weight = random.lognormal(size=rows) if kind == "survey weights" else None
    return replace(cases, weight=weight, person=person if people < rows else None), columns


def claims_a_segment(random: Generator, kind: str, rows: int = 4000) -> bool:
    cases, columns = noise(random, kind, rows)
    return bool(find_segments(*halves_of(cases, 0), columns))


def finds_the_planted(random: Generator, conditions: int, rows: int = 4000) -> bool:
    """Found means that the two segments share at least half of the people in either."""
    cases, columns = noise(random, "plain", rows)
    planted = _plant(cases, columns, conditions)
    missed = random.random(rows) < 0.6
    cases = cases.decided(np.where(planted, ~missed, cases.chance))
    segments = find_segments(*halves_of(cases, 0), columns)
    found = (members(s.where, cases, columns) & cases.outcome for s in segments)
    return any((f & planted).sum() >= max(f.sum(), planted.sum()) / 2 for f in found)


def _plant(cases: Sample, columns: list[Column], conditions: int) -> Flags:
    """Values of up to two columns, and the top of a number, which together hold 200 positives."""
    inside = cases.outcome.copy()
    for column in columns[5 : 4 + conditions]:
        inside &= column.codes == column.codes[0]
    codes = columns[0].codes
    above = np.bincount(codes[inside])[::-1].cumsum()[::-1]
    return np.asarray(inside & (codes >= np.abs(above - PLANTED).argmin()))


def confounded(random: Generator, kind: str, gap: float, rows: int = 4000) -> tuple[Sample, Column]:
    """The groups differ in a column that drives the mistakes, and by ``gap`` at each value."""
    cases, _ = noise(random, kind, rows)
    person = cases.rows if cases.person is None else cases.person
    group = (random.random(rows) < 0.3)[person].astype(int)
    value = np.where(group, *(random.binomial(3, p, rows)[person] for p in (0.6, 0.3)))
    share = np.array([0.02, 0.05, 0.3, 0.6])[value] + gap * group
    if kind == "counts":  # a row's expected share would hide the chance in its counts
        people = cases.weights.astype(int)
        wrong = random.binomial(people, share) / people
    else:
        wrong = (random.random(rows)[person] < share) * 1.0
    codes = np.zeros(rows, dtype=int)
    codes[cases.rows] = value
    cases = replace(cases, codes=group[:, None]).decided(np.where(cases.outcome, 1 - wrong, wrong))
    return cases, Column.of_values("cause", codes, list("abcd"))


def interval_misses(random: Generator, kind: str, rows: int = 4000) -> bool:
    cases, column = confounded(random, kind, 0.1, rows)
    gap, _ = gap_within(cases, column, compared_groups(cases, (0, 1), ("missed",)))
    assert gap is not None
    low, high = gap.interval()
    return not low <= 0.1 <= high


def claims_a_column(random: Generator, kind: str, rows: int = 4000) -> bool:
    """There is a gap, and ten columns that have nothing to do with it."""
    cases, _ = confounded(random, kind, 0.0, rows)
    columns, halves = noise(random, kind, rows)[1], halves_of(cases, 0)
    compared = compared_groups(cases, (0, 1), MISTAKES)
    plain, *gaps = (gap_within(cases, column, compared)[0] for column in (None, *columns))
    assert plain is not None
    return any(
        gap and confirmed_change(gap, plain, column, halves, compared, len(columns))
        for gap, column in zip(gaps, columns, strict=True)
    )


def share_of(trial: Callable[..., bool], tables: int, *arguments: object) -> float:
    random = np.random.default_rng(0)
    return sum(trial(random, *arguments) for _ in range(tables)) / tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=400)
    tables = parser.parse_args().tables
    print("| Rows | A segment in noise | A column in noise | Interval misses |\n|---|--:|--:|--:|")
    for kind in KINDS:
        trials = (claims_a_segment, claims_a_column, interval_misses)
        shares = " | ".join(f"{share_of(trial, tables, kind):.1%}" for trial in trials)
        print(f"| {kind} | {shares} |", flush=True)
    print("\n| Rows | Found, of 1 condition | of 2 | of 3 |\n|---|--:|--:|--:|")
    for rows in (4000, 20_000):
        found = (share_of(finds_the_planted, tables, conditions, rows) for conditions in (1, 2, 3))
        print(f"| {rows:,} | {' | '.join(f'{share:.1%}' for share in found)} |", flush=True)


if __name__ == "__main__":
    main()

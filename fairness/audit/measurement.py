"""A sample's error rates and impact ratios, by each group column and by their combination."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fairness.audit.blanks import with_blanks
from fairness.audit.impact import counted_in, impact_check
from fairness.audit.settings import Settings
from fairness.metrics.evaluation import NOBODY, Evaluation
from fairness.metrics.impact_ratios import Impact
from fairness.metrics.sample import LEFT_OUT, Partition, Sample
from fairness.metrics.verdict import Check, Standard, Verdict, worst_verdict
from fairness.policy.goal import Goal


class GroupVerdict(NamedTuple):
    """One group against the reference, in its mistakes or in its impact ratio."""

    by: tuple[str, ...]
    group: str
    reference: str
    verdict: Verdict | None
    measure: str


@dataclass(frozen=True, eq=False)
class Measurement:
    """``mistakes`` has an evaluation for each partition, or none where no outcome is known.

    ``impact_check`` is the verdict on the ``impact`` ratios, if they have a minimum.
    """

    partitions: tuple[Partition, ...]
    mistakes: tuple[Evaluation, ...]
    impact: Impact | None = None
    impact_check: Check | None = None

    @property
    def evaluation(self) -> Evaluation | None:
        """The mistakes by all the group columns together."""
        return self.mistakes[-1] if self.mistakes else None

    @property
    def deciding(self) -> Evaluation | None:
        """The evaluation that the verdict on the mistakes rests on.

        A column's rates are averages of the combination's, so they pass if those do. They can
        still show an excess that the combination's groups are too small to show.
        """
        exceeding = (each for each in self.mistakes if each.disparities.verdict() == "exceeds")
        return next(exceeding, self.evaluation)

    def columns_of(self, evaluation: Evaluation) -> tuple[str, ...]:
        at = next((at for at, each in enumerate(self.mistakes) if each is evaluation), -1)
        return self.partitions[at].by

    @cached_property
    def mistakes_check(self) -> Check | None:
        deciding = self.deciding
        return deciding.check() if deciding and deciding.standard else None

    @property
    def checks(self) -> list[Check]:
        return list(filter(None, (self.mistakes_check, self.impact_check)))

    @property
    def verdict(self) -> Verdict | None:
        return worst_verdict(*(check.verdict for check in self.checks))

    def repeated_on(self, rows: Sample, settings: Settings, looks: float = 1) -> "Measurement":
        """The same groups against the same limits, in other rows that are one of ``looks`` sets."""
        found, goal = Measurement(rows.partitions, ()), settings.goal
        if (whole := self.evaluation) and whole.standard:
            standard = whole.standard.for_part(looks)
            if combined := mistakes_in(rows, goal, standard, list(whole.compared)):
                mistakes = (*mistakes_by_column(rows, combined, goal), combined)
                found = replace(found, mistakes=mistakes)
        if self.impact:
            tables = tuple(counted_in(rows, *each) for each in enumerate(self.impact.tables))
            impact = replace(
                self.impact, tables=tables, standard=self.impact.standard.for_part(looks)
            )
            minimum = settings.impact_settings.min_ratio
            check = impact_check(impact, rows, minimum) if minimum else None
            found = replace(found, impact=impact, impact_check=check)
        return found

    def mistake_verdicts(self, references: Sequence[str | None]) -> Iterator[GroupVerdict]:
        """Each group's verdict against the named reference, or else against the largest group."""
        for partition, each, named in zip(self.partitions, self.mistakes, references, strict=False):
            groups = each.compared
            largest = max(groups, key=lambda n: (n not in partition.undisclosed, groups[n].n))
            reference = named if named and named in groups else largest
            for name in (name for name in groups if name != reference):
                verdict = each.check(name, reference).verdict if each.standard else None
                yield GroupVerdict(partition.by, name, reference, verdict, "error_rates")

    def impact_verdicts(self, minimum: float | None) -> Iterator[GroupVerdict]:
        if self.impact is None:
            return
        for at, table in enumerate(self.impact.tables):
            for name in (name for name in table.names if name != table.reference):
                verdict = self.impact.check(minimum, (at, name)).verdict if minimum else None
                yield GroupVerdict(table.by, name, table.reference or "", verdict, "impact_ratio")


def mistakes_in(
    sample: Sample, goal: Goal, standard: Standard | None, expected: Sequence[str]
) -> Evaluation | None:
    """The error rates by all the group columns together. None if no row is complete.

    The ``expected`` groups are compared even if they have no rows here.
    """
    return _evaluate(sample, -1, goal, standard, expected)


def mistakes_by_column(sample: Sample, combined: Evaluation, goal: Goal) -> Iterator[Evaluation]:
    """The error rates by each column alone, among the people whom ``combined`` compares.

    The columns share one false alarm rate (Bonferroni).
    """
    *columns, combination = sample.partitions
    aside = [LEFT_OUT, *(combination.names.index(name) for name in combination.reported_only)]
    compared = sample.take(~np.isin(sample.group, aside))
    standard = combined.standard and combined.standard.for_part(len(columns))
    for at in range(len(columns)):
        yield _evaluate(compared, at, goal, standard, ()) or combined


def _evaluate(
    sample: Sample, at: int, goal: Goal, standard: Standard | None, expected: Sequence[str]
) -> Evaluation | None:
    is_complete = sample.is_decided & (sample.label >= 0) & (sample.codes[:, at] >= 0)
    if not is_complete.any():
        return None
    rows = sample if is_complete.all() else sample.take(is_complete)
    evaluation = rows.by(at).evaluate(rows.chance, goal)
    counts = evaluation.compared
    names = dict.fromkeys((*(n for n in counts if counts[n].n or n in expected), *expected))
    compared = {name: counts.get(name, NOBODY) for name in names}
    evaluation = replace(evaluation, compared=compared, standard=standard)
    return with_blanks(evaluation, sample.take(~is_complete), at)

"""Like with like: the groups' rates and their gap, controlled for columns that the user names."""

from dataclasses import dataclass

import numpy as np

from fairness.arrays import Flags
from fairness.audit.audit import Audit
from fairness.audit.chances import chances
from fairness.audit.diagnosis.candidates import control_names, named_columns
from fairness.audit.diagnosis.column import Column, Strata
from fairness.audit.diagnosis.within import (
    Compared,
    Gap,
    compared_groups,
    counted_groups,
    decided_rows,
    gap_rates,
    gap_within,
    in_shared_strata,
)
from fairness.audit.settings import Settings
from fairness.io.dataset import Dataset
from fairness.metrics.intervals import Interval
from fairness.metrics.measures import READ_AS
from fairness.metrics.sample import Sample
from fairness.policy.goal import Rate


@dataclass(frozen=True, eq=False)
class Controlled:
    """Rates averaged over the strata of some ``columns``, with the same weights for every group.

    Attributes
    ----------
    compared
        For each measure, the groups that have enough people for it.
    plain, gap
        Their rates as they are, and controlled. The first is None if no two groups can be
        compared, and the second also if they ``overlap`` too little.
    behind
        For each measure, which of the ``cases`` its controlled rates rest on.
    is_tuned
        Whether these rows also chose the policy, which widens the interval.
    """

    columns: tuple[Column, ...]
    cases: Sample
    strata: Strata
    rates: tuple[Rate, ...]
    compared: Compared
    plain: Gap | None
    gap: Gap | None
    overlap: float
    behind: dict[str, Flags]
    is_tuned: bool

    @property
    def by(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def interval(self) -> Interval | None:
        return self.gap.interval(is_tuned=self.is_tuned) if self.gap else None

    def covered(self, group: int | None = None) -> float:
        """How many people, of one group or of all, count in a controlled rate."""
        rows = np.zeros(len(self.cases), dtype=bool)
        for behind in self.behind.values():
            rows |= behind
        return self.cases.take(rows if group is None else rows & (self.cases.group == group)).people

    def by_group(self, gap: Gap | None, measure: str) -> dict[str, float]:
        """Each compared group's value of a measure, in ``plain`` or in ``gap``."""
        if gap is None or measure not in self.compared:
            return {}
        names = (self.cases.names[code] for code in self.compared[measure])
        return dict(zip(names, gap.samples[measure].rates.tolist(), strict=True))

    def by_rate(self, gap: Gap | None) -> dict[str, dict[str, float]]:
        """The same for each of the criterion's rates, with the TPR in place of the miss rate."""
        found = {rate: self.by_group(gap, READ_AS[rate]) for rate in self.rates}
        return {
            rate: {name: 1 - x if rate == "tpr" else x for name, x in groups.items()}
            for rate, groups in found.items()
            if groups
        }

    @property
    def smallest_cell(self) -> float:
        """The fewest people whose rate the figures give.

        A single shared stratum also gives away the rate of everyone else, by subtraction.
        """
        cases, sizes = self.cases, []
        for measure, behind in self.behind.items():
            parts = [behind]
            if len(np.unique(self.strata.alike(cases.rows[behind]))) == 1:
                parts.append(cases.is_open_to(measure) & ~behind)
            for code in self.compared[measure]:
                sizes += [cases.take(rows & (cases.group == code)).people for rows in parts]
        return min(filter(None, sizes), default=0)


def controlled(audit: Audit) -> Controlled | None:
    """The audited decisions, on the rows that judge them. None if no column is named."""
    if not audit.settings.control:
        return None
    standard = audit.mistakes.standard if audit.mistakes else None
    is_tuned = audit.rows == "tuning" or bool(standard and standard.is_tuned)
    return control(judged_people(audit), judged_cases(audit), audit.settings, is_tuned=is_tuned)


def control(
    dataset: Dataset, cases: Sample, settings: Settings, *, is_tuned: bool = False
) -> Controlled | None:
    """The same for any decided rows of a dataset."""
    if not (names := control_names(dataset, settings)):
        return None
    columns = tuple(named_columns(dataset, settings.inputs, names))
    strata, rates = Strata.of(columns), gap_rates(dataset, settings.goal.criterion)
    compared = compared_groups(cases, counted_groups(dataset), [READ_AS[rate] for rate in rates])
    plain = gap_within(cases, None, compared)[0] if compared else None
    gap, overlap = gap_within(cases, strata, compared) if compared else (None, 0.0)
    behind = {m: in_shared_strata(cases, strata, m, groups) for m, groups in compared.items()}
    return Controlled(
        columns, cases, strata, rates, compared, plain, gap, overlap, behind, is_tuned
    )


def judged_people(audit: Audit) -> Dataset:
    """Those with an outcome or, where mistakes cannot be measured, everyone who was decided."""
    return audit.dataset if audit.measured else audit.people


def judged_cases(audit: Audit) -> Sample:
    """The judged rows that have no blank, with their chances. They index ``judged_people``."""
    dataset = judged_people(audit)
    if audit.analysis and audit.policy:
        part = audit.analysis.scored.part(audit.rows)
        return decided_rows(dataset, part.rows, chances(audit.policy, dataset, part), part.weight)
    rows = np.arange(len(dataset.group))
    chance = audit.sample.least[rows] if dataset.decision is None else dataset.decision
    return decided_rows(dataset, rows, chance.astype(float), dataset.weight)

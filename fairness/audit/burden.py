"""Who is treated worse before any change: the leading disparity, counted in people."""

from dataclasses import dataclass

from fairness.audit.audit import Audit, Part
from fairness.audit.settings import TODAY
from fairness.metrics.disparities import Disparity
from fairness.metrics.evaluation import Evaluation
from fairness.metrics.impact_ratios import FOUR_FIFTHS, Impact
from fairness.metrics.measures import MEASURES, READ_AS, harm
from fairness.metrics.verdict import DEFAULT_RATE_RATIO


@dataclass(frozen=True, eq=False)
class Burden:
    """One pair of groups, and the rate on which they differ most surely.

    Attributes
    ----------
    is_harm
        Whether that rate counts something bad for a person. If not, ``pair.group`` fares better.
    shares
        Each group's rate: under today's cutoff and then under a proposed policy, or under the one
        rule that is audited.
    people
        The denominator of the rate in the group that is treated worse. None with survey weights.
    is_large
        Whether the difference, as measured, is beyond a limit, or another one surely is.
    """

    part: Part
    pair: Disparity
    is_harm: bool
    shares: dict[str, dict[str, float]]
    people: float | None
    is_large: bool

    @property
    def worse(self) -> str:
        return self.pair.group if self.is_harm else self.pair.against

    @property
    def better(self) -> str:
        return self.pair.against if self.is_harm else self.pair.group

    @property
    def is_sure(self) -> bool:
        """Whether chance cannot explain it, allowing for every comparison that was made."""
        is_ratio = isinstance(self.part.subject, Impact)
        return self.pair.ratio_interval[0] > 1 if is_ratio else self.pair.interval[0] > 0

    @property
    def excess(self) -> float | None:
        """How many of the worse-treated group would fare differently at the other's rate."""
        return None if self.people is None else self.people * self.pair.difference


def burden_of(audit: Audit) -> Burden | None:
    """None if no two groups can be compared."""
    before = audit.today or audit
    if before.leading is None:
        return None
    part, pair = before.leading
    shares, sizes = _shares(part.subject, part.by, pair)
    sides = {TODAY if before is not audit else "": shares}
    if before is not audit and not (part.period or part.is_held_out):
        pooled = audit.pooled
        like = [m for m in pooled.mistakes if pooled.columns_of(m) == part.by]
        after = pooled.impact if isinstance(part.subject, Impact) else like[0]
        assert after is not None
        sides[audit.settings.policy_name] = _shares(after, part.by, pair)[0]
    harmful = (harm(audit.wording.selected_is_good), "selection_rate")
    is_harm = isinstance(part.subject, Evaluation) and READ_AS[pair.rate] in harmful
    worse = pair.group if is_harm else pair.against
    people = None if audit.dataset.has_survey_weights else sizes[worse]
    settings = audit.settings
    most = settings.max_rate_ratio or DEFAULT_RATE_RATIO
    if isinstance(part.subject, Impact):
        most = 1 / (settings.impact_settings.min_ratio or FOUR_FIFTHS)
    is_large = pair.difference > settings.margin or pair.ratio > most or part.verdict == "exceeds"
    return Burden(part, pair, is_harm, sides, people, is_large)


def _shares(
    subject: Evaluation | Impact, by: tuple[str, ...], pair: Disparity
) -> tuple[dict[str, float], dict[str, float]]:
    """Each compared group's value of the pair's rate, and that rate's denominator."""
    if isinstance(subject, Impact):
        table = next(each for each in subject.tables if each.by == by)
        return table.favoured, {name: group.n for name, group in table.groups.items()}
    rates = {name: group.rate(pair.rate) for name, group in subject.compared.items()}
    return (
        {name: 1 - r if pair.is_complement else r for name, r in rates.items() if r is not None},
        {name: group.total(MEASURES[pair.rate].whole) for name, group in subject.compared.items()},
    )

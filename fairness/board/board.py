"""What a board shows: some curves, and all that is needed to put them into words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self, get_args

from fairness.analysis.scored_data import ScoredData
from fairness.core.curves.counts import Curves
from fairness.core.evidence.findings import TUNED_ON_FEW
from fairness.core.finding import Finding
from fairness.core.goal import Goal
from fairness.core.levels import Order
from fairness.core.policy import Policy
from fairness.views.palette import GroupStyle, group_styles
from fairness.views.text import words
from fairness.views.text.price import Price
from fairness.wording import Wording

# What a drag moves: one group's cutoff, one cutoff for all, or the point that all groups share.
Move = Literal["each", "all", "shared"]
Panels = Literal["headline", "roc", "summary", "price", "rates", "histograms", "counts"]
# With "sweep" a curve appears as its handle passes, and with "zoomed" the ROC chart opens close
# to the handles and the best crossing. With "folded" the chart's tools wait in one menu.
Layers = Literal["crossings", "region", "bands", "sweep", "zoomed", "folded"]
Element = Literal[Panels, Layers]
_RARE = {"headline", "sweep", "zoomed", "folded"}
USUAL_ELEMENTS: frozenset[Element] = frozenset(get_args(Element)) - _RARE
_FOLDED: frozenset[Element] = frozenset(["folded"])


@dataclass(frozen=True)
class Board:
    """Curves, their words, and today's cutoff. The goal says how a policy is judged.

    ``palette_order`` names the groups in the order that gives them their colours, if that is not
    the order of the curves. ``stars_any_crossing`` is for a lesson that points at the best one,
    whatever it is worth. Curves of an adjusted score come with the ``unadjusted`` ones, which
    today's cutoff is on.
    """

    curves: Curves
    wording: Wording
    baseline: float = 0.5
    lower_is_positive: bool = False
    goal: Goal = field(default_factory=Goal)
    palette_order: tuple[str, ...] = ()
    stars_any_crossing: bool = False
    score_order: Order = ()
    unadjusted: Curves | None = field(default=None, repr=False)

    @classmethod
    def of(cls, scored: ScoredData, goal: Goal, policy: Policy | None = None) -> Self:
        """The board for the scores, or for the adjusted ones if the ``policy`` has a scorecard."""
        data = scored.dataset
        if policy and policy.scorecard:
            curves = scored.curves_under(policy)
            return cls(
                curves,
                data.wording,
                data.baseline,
                False,
                goal,
                data.groups,
                unadjusted=scored.curves,
            )
        return cls(
            scored.curves,
            data.wording,
            data.baseline,
            data.lower_is_positive,
            goal,
            data.groups,
            score_order=data.score_order,
        )

    def written(self, cutoffs: Sequence[float]) -> list[str]:
        """Cutoffs in the user's own units or words."""
        lower = self.lower_is_positive
        return words.cutoffs(cutoffs, lower_is_positive=lower, order=self.score_order)

    @property
    def elements(self) -> frozenset[Element]:
        """What a user's data opens with. An adjusted score has one cutoff, so nothing to meet."""
        hidden = {"counts", *(["crossings", "region"] if self.unadjusted else [])}
        return (USUAL_ELEMENTS | _FOLDED) - hidden

    @property
    def styles(self) -> dict[str, GroupStyle]:
        return group_styles(self.palette_order or self.curves.groups)


def is_up_front(finding: Finding) -> bool:
    """Whether a finding goes beside the chart."""
    return finding.level == "warning" or finding.code in ("weak-model", TUNED_ON_FEW)


def notices(findings: Iterable[Finding], price: Price) -> list[Finding]:
    """The findings that go beside the chart, less those that the price already states."""
    return [f for f in findings if is_up_front(f) and f not in price.findings]

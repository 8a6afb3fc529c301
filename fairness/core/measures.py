"""Every measure: its formula, its words, its unit and which way is good."""

from dataclasses import dataclass
from typing import Literal

from fairness.core.goal import Rate
from fairness.wording import Wording, capitalised

CELLS = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True)
class Measure:
    """A share of people is the cells in ``part`` over those in ``whole``.

    A measure without cells is about a whole policy, and is a field of its ``Evaluation``. Its name
    in a sentence is a ``template``, for :meth:`Wording.fill`.
    """

    template: str
    better: Literal["higher", "lower", "neither"]
    part: str = ""
    whole: str = "tp fn fp tn"
    unit: Literal["percent", "points", "amount", "percent or nobody"] = "percent"

    @property
    def words(self) -> str:
        return self.named(Wording())

    @property
    def label(self) -> str:
        return self.heading(Wording())

    def named(self, wording: Wording) -> str:
        return wording.fill(self.template)

    def heading(self, wording: Wording) -> str:
        return capitalised(self.named(wording))

    @property
    def among(self) -> tuple[bool, bool]:
        """Whether it is a share of negatives, and of positives: only a positive can be missed."""
        return "fp" in self.whole, "tp" in self.whole


MEASURES = {
    "tpr": Measure("{not_missed}", "higher", "tp", "tp fn"),
    "missed": Measure("{missed}", "lower", "fn", "tp fn"),
    "fpr": Measure("{wrongly_flagged}", "lower", "fp", "fp tn"),
    "selection_rate": Measure("{selected}", "neither", "tp fp"),
    "precision": Measure("precision", "higher", "tp", "tp fp"),
    "accuracy": Measure("accuracy", "higher", "tp tn"),
    "cost": Measure("cost", "lower", unit="amount"),
    "gap": Measure("gap", "lower", unit="points"),
    "lottery_share": Measure("in a lottery", "lower", unit="percent or nobody"),
}
# People read the true positive rate as its complement, the share missed; the gap is the same.
READ_AS: dict[Rate, str] = {"tpr": "missed", "fpr": "fpr", "selection_rate": "selection_rate"}
MISTAKES = ("missed", "fpr")


@dataclass(frozen=True)
class Counts:
    """People by outcome and decision."""

    tp: float
    fp: float
    fn: float
    tn: float

    def rate(self, measure: str) -> float | None:
        """A share of these people, or None where it is a share of nobody."""
        return share(self.total(MEASURES[measure].part), self.total(MEASURES[measure].whole))

    def total(self, cells: str) -> float:
        return float(sum(getattr(self, cell) for cell in cells.split()))


def share(part: float, whole: float) -> float | None:
    return part / whole if whole > 0 else None


def harm(selected_is_good: bool) -> str:
    """The mistake that hurts the person it is made about."""
    return "missed" if selected_is_good else "fpr"

"""The scored rows of a Dataset, split into those that tune and those that judge."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from fairness.core.arrays import Codes, Floats
from fairness.core.curves.counts import Curves
from fairness.core.finding import Finding
from fairness.data.dataset import Dataset
from fairness.scoring.predictor import Predictor

# Called with the share of the work done and a few words on what is happening.
Progress = Callable[[float, str], None]


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """Some of the Dataset's rows. A count table's row can be in both parts, with its own counts."""

    rows: Codes
    score: Floats
    weight: Floats | None

    def curves(self, dataset: Dataset) -> Curves:
        return dataset.judged(self.rows, self.weight).curves(self.score)


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """A fitted model, the columns that it reads, and what identifies it.

    ``numeric`` are the features that it reads as numbers; the rest are categories.
    ``former_fingerprint`` is the model's fingerprint in policies saved by the first release.
    """

    predictor: Predictor
    features: tuple[str, ...]
    fingerprint: str
    numeric: tuple[str, ...] = ()
    former_fingerprint: str = ""

    def scores(self, features: pd.DataFrame) -> Floats:
        return self.predictor.scores(features)

    def has_fingerprint(self, fingerprint: str | None) -> bool:
        return fingerprint in (self.fingerprint, self.former_fingerprint)


@dataclass(frozen=True, eq=False)
class Scores:
    """The two parts. An audit of a scored file has no tuning part; a test size of 0, no other.

    Where the latest rows are held out, ``held_out_from`` is the place of their first day.
    ``is_out_of_fold`` means that a model trained here scored every row without having seen it.
    """

    dataset: Dataset
    tuning: ScoredRows | None
    held_out: ScoredRows | None
    model: TrainedModel | None = None
    findings: tuple[Finding, ...] = ()
    held_out_from: int | None = None
    is_out_of_fold: bool = False

"""Split a Dataset into tuning and held-out rows, training a model if it has no scores."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fairness.arrays import Codes, Flags, Floats, look_up, rows_where
from fairness.errors import InputError
from fairness.findings import Finding
from fairness.io.checks import people_findings
from fairness.io.dataset import Dataset
from fairness.io.limits import MAX_TRAINING_ROWS
from fairness.io.periods import written_day
from fairness.metrics.findings import leak_findings
from fairness.metrics.intervals import SMALL_GROUP
from fairness.models.cross_fitting import tuning_scores
from fairness.models.features import choose_features, feature_frame
from fairness.models.scores import Progress, ScoredRows, Scores
from fairness.models.shipped import shipped_scores
from fairness.models.split import (
    assign_folds,
    hold_out_latest,
    hold_out_people,
    hold_out_rows,
    people_by_outcome,
)
from fairness.models.training import Training

LATEST_HELD_OUT = "latest-held-out"
_FEWEST_TO_TRAIN = 5

_NOT_SPLIT = Finding.of(
    "counts-not-split",
    "The counts are fractional, so people cannot be sampled from them: the whole table tunes the "
    "policy, and none of it is held out.",
)
_NONE_HELD_OUT = Finding.of(
    "too-few-to-hold-out", "There are too few rows to hold any out, so all of them tune the policy."
)


def score_dataset(
    dataset: Dataset, training: Training, *, audit: bool = False, progress: Progress | None = None
) -> Scores:
    """Split and score the rows. An ``audit`` of given scores fits nothing, so holds all out."""
    progress = progress or _say_nothing
    if training.preset is not None:
        progress(0.1, "Training the worked example")
        from fairness.models.worked_example import score_worked_example

        return score_worked_example(dataset)
    findings = list(people_findings(dataset))
    latest, splits = None, training.test_size and not (audit and dataset.score is not None)
    if dataset.dates and splits and training.hold_out == "latest":
        latest = hold_out_latest(dataset, training.test_size)
        findings += _date_split_findings(dataset, latest)
    if dataset.score is None:
        scores = shipped_scores(dataset, training) or train(dataset, training, latest, progress)
    else:
        scores = _split_scores(dataset, dataset.score, training, latest, audit)
        source = f"The score {dataset.score_column!r}"
        findings += leak_findings(dataset.outcome, dataset.score, dataset.weight, source)
    if dataset.dates and latest is not None and latest.any():
        scores = replace(scores, held_out_from=int(dataset.dates.place[latest].min()))
    return replace(scores, findings=(*findings, *scores.findings))


def _date_split_findings(dataset: Dataset, held: Flags | None) -> Iterator[Finding]:
    assert dataset.dates is not None
    if held is None or not held.any():
        why = "too few people are new in the later ones" if dataset.person is not None else ""
        yield Finding.of(
            "not-split-by-date",
            "The dates cannot be split into earlier and later rows: {why}. So the verdict does "
            "not show how the policy holds at a later time.",
            "warning",
            why=why or "too few differ",
        )
        return
    first = written_day(dataset.dates, dataset.dates.place[held].min())
    who = "those from" if dataset.person is None else "those of people first seen from"
    yield Finding.of(
        LATEST_HELD_OUT,
        "The latest rows are held out, {who} {first} on, since a policy is used on people who "
        "come later than those that it was tuned on.",
        who=who,
        first=first,
    )
    counts = dataset.weight if dataset.weight_is_count else None
    both = np.bincount(2 * dataset.group.astype(int) + held, counts, 2 * len(dataset.groups))
    tuned, later = both.reshape(-1, 2).T
    if new := [
        dataset.groups[code] for code in np.flatnonzero((tuned < SMALL_GROUP) & (later > 2 * tuned))
    ]:
        yield Finding.of(
            "group-only-later",
            "Hardly anyone in {groups:list} is dated before {first}, so a rule for such a group "
            "rests on next to nothing. Merge it with another, or hold out rows at random.",
            "warning",
            groups=new,
            first=first,
        )


def _split_scores(
    dataset: Dataset, score: Floats, training: Training, latest: Flags | None, audit: bool
) -> Scores:
    # Split individuals within a row of counts, unless IDs or dates require whole rows.
    by_person = dataset.weight_is_count and dataset.person is None and latest is None
    counts = dataset.weight if by_person else None
    fractional = counts is not None and bool((counts != np.floor(counts)).any())
    if audit or training.test_size == 0 or fractional:
        whole = ScoredRows(np.arange(len(score)), score, dataset.weight)
        if audit:
            return Scores(dataset, None, whole)
        return Scores(dataset, whole, None, findings=(_NOT_SPLIT,) if training.test_size else ())
    if counts is None:
        held = (
            hold_out_rows(dataset, training.test_size, training.seed) if latest is None else latest
        )
        sides = [(rows_where(side), dataset.weight) for side in (~held, held)]
    else:
        people = hold_out_people(dataset, counts, training.test_size, training.seed)
        sides = [(np.flatnonzero(side), side) for side in (counts - people, people)]
    tuning, held_out = (_part(rows, look_up(score, rows), weight) for rows, weight in sides)
    return Scores(dataset, tuning, held_out, findings=() if held_out else (_NONE_HELD_OUT,))


def _say_nothing(share: float, doing: str) -> None:
    pass


def train(
    dataset: Dataset,
    training: Training,
    latest: Flags | None = None,
    progress: Progress = _say_nothing,
) -> Scores:
    """Train a model and score every row. ``latest`` marks the rows that a date holds out."""
    progress(0.0, "Preparing the features")
    held = hold_out_rows(dataset, training.test_size, training.seed) if latest is None else latest
    tune, judge = np.flatnonzero(~held), np.flatnonzero(held)
    _check_trainable(dataset, tune)
    chosen, findings = choose_features(dataset, training.features)
    numeric = [feature.name for feature in chosen if feature.is_numeric]
    features = feature_frame(dataset.table, [f.name for f in chosen], numeric, dataset.decimal)
    # scikit-learn takes over a second to import, and scored files never need it.
    from fairness.models.classifiers import FOLDS, cross_fit, describe

    outcome, group, person = dataset.outcome[tune], dataset.group[tune], dataset.person_of(tune)
    weight = None if dataset.weight is None else dataset.weight[tune]
    fold = assign_folds(outcome, group, FOLDS, training.seed, person)
    pipeline, folds = cross_fit(features.iloc[tune], outcome, weight, fold, training, progress)
    model = describe(pipeline, features, folds.unseen)
    scores = tuning_scores(folds, model.scores(features.iloc[tune]), outcome, group, person)
    if not any(feature.gives_outcome_away for feature in chosen):
        findings += leak_findings(outcome, scores, weight, "The model")
    if training.test_size and not len(judge):
        findings.append(_NONE_HELD_OUT)
    return Scores(
        dataset,
        _part(tune, scores, dataset.weight),
        _part(judge, model.scores(features.iloc[judge]), dataset.weight),
        model,
        tuple(findings),
        is_out_of_fold=bool(np.array_equal(scores, folds.unseen)),
    )


def _check_trainable(dataset: Dataset, rows: Codes) -> None:
    if len(dataset.outcome) > MAX_TRAINING_ROWS:
        raise InputError(
            f"Models are trained on at most {MAX_TRAINING_ROWS:,} rows, and the table has "
            f"{len(dataset.outcome):,}. Use a sample of it, or choose a score column.",
            setting="score",
        )
    positives, negatives = people_by_outcome(dataset.outcome[rows], dataset.person_of(rows))
    if min(positives, negatives) < _FEWEST_TO_TRAIN:
        unit = "training rows" if dataset.person is None else "people to train on"
        raise InputError(
            f"A model needs at least {_FEWEST_TO_TRAIN} {unit} of each outcome, and there "
            f"are {positives:,} positive and {negatives:,} negative. Use more rows, "
            "or choose a score column.",
            setting="score",
        )


def _part(rows: Codes, score: Floats, weight: Floats | None) -> ScoredRows | None:
    return ScoredRows(rows, score, None if weight is None else weight[rows]) if len(rows) else None

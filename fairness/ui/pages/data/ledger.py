"""Where every row went."""

import pandas as pd

from fairness.data.dataset import People
from fairness.scoring.scores import ScoredRows, Scores
from fairness.ui.widgets.table import show_table
from fairness.views.text.sentences import dropped_people
from fairness.views.text.words import number


def show_ledger(dataset: People, scores: Scores | None) -> None:
    """The rows read, dropped and used and, once they are scored, how the used ones are split."""
    ledger = dataset.ledger
    lines = {"Read": (number(ledger.read), "")}
    for entry in ledger.dropped:
        more = ", …" if entry.rows > len(entry.examples) else ""
        examples = ("Row " if entry.rows == 1 else "Rows ") + ", ".join(map(str, entry.examples))
        detail = ". ".join(filter(None, [dropped_people(entry), examples + more]))
        lines[f"Dropped: {entry.reason}"] = (number(entry.rows), detail)
    people = dataset.weight.sum() if dataset.weight is not None and dataset.weight_is_count else 0
    lines["Used"] = (number(ledger.used), f"{number(people)} people" if people else "")
    if ledger.training_only:
        lines["… to train the model"] = (number(ledger.training_only), "")
    if scores and scores.tuning:
        trains = scores.model and not ledger.training_only
        note = "Also train the model; scored out of fold"
        lines["… to tune the policy"] = _part(scores.tuning, dataset, note if trains else "")
    if scores and scores.held_out:
        lines["… held out, to judge it"] = _part(scores.held_out, dataset, "")
    frame = pd.DataFrame.from_dict(lines, orient="index", columns=["Rows", "Detail"])
    show_table(frame.loc[:, frame.ne("").any()].rename_axis(index="Step"))


def _part(part: ScoredRows, dataset: People, note: str) -> tuple[str, str]:
    """A table of counts is split by people, so one of its rows can be in both parts."""
    if dataset.weight_is_count and part.weight is not None:
        return "", f"{number(part.weight.sum())} people"
    return number(len(part.rows)), note

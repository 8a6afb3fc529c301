"""Which model is fairer, in words and in two tables."""

import pandas as pd

from fairness.analysis.rivals import Rivals
from fairness.core.evidence.paired import Comparison
from fairness.views.tables.review_tables import text_table
from fairness.views.text import words


def fairer_sentence(comparison: Comparison) -> str:
    """A useless score has no gap at all, so a winner's loss of accuracy is said with it."""
    beaten: dict[str, list[str]] = {}
    for pair in comparison.differences:
        if pair.fairer:
            beaten.setdefault(pair.fairer, []).extend(set(pair.scores) - {pair.fairer})
    if not beaten:
        return (
            "These rows do not show that one is fairer: every difference in gap could be chance. "
            "That does not show that they are equally fair."
        )
    ranked = sorted(beaten, key=lambda name: -len(beaten[name]))
    return " ".join(_wins(comparison, name, beaten[name]) for name in ranked)


def method_sentence(rivals: Rivals) -> str:
    comparison = rivals.comparison
    why = f", as {next(iter(comparison.scores))!r} does today" * rivals.as_today
    together = ", and hold for all pairs together" * (len(comparison.differences) > 1)
    return (
        f"On the same {rivals.rows:,} rows, each is cut to select "
        f"{words.percent(comparison.selection_rate)} of people{why}. The intervals are paired"
        f"{together}."
    )


def scores_table(comparison: Comparison) -> pd.DataFrame:
    shown = ("gap", "accuracy", "missed", "fpr", "selection_rate")
    rows = {name: words.figures(result, *shown) for name, result in comparison.scores.items()}
    return text_table(rows, "Score")


def differences_table(comparison: Comparison) -> pd.DataFrame:
    rows = {
        " − ".join(pair.scores): {
            "Difference in gap": words.points(pair.gap, signed=True),
            "95% interval": " to ".join(
                words.number(100 * end, 1, signed=True) for end in pair.interval
            ),
            "Fairer": pair.fairer or "undecided",
        }
        for pair in comparison.differences
    }
    return text_table(rows, "Pair")


def _wins(comparison: Comparison, name: str, others: list[str]) -> str:
    own, theirs = comparison.scores[name], [comparison.scores[other] for other in others]
    gaps = words.listed([words.number(100 * (result.gap or 0), 1) for result in theirs])
    loss = max(result.accuracy for result in theirs) - own.accuracy
    price = f" It is {'up to ' * (len(others) > 1)}{words.points(loss)} less accurate."
    return (
        f"{name!r} is fairer than {words.listed([repr(other) for other in others])}: its gap is "
        f"{words.points(own.gap)}, against {gaps}.{price * (loss >= 0.0005)}"
    )

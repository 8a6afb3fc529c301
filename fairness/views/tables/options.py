"""The options as a table, with notes on those that are missing or harmful."""

from collections.abc import Sequence

import pandas as pd

from fairness.analysis.options import Option
from fairness.core.finding import FAR_FROM_TODAY, Finding
from fairness.core.measures import MEASURES
from fairness.views.tables.review_tables import text_table
from fairness.views.text import words
from fairness.views.text.price import price_of


def options_table(options: Sequence[Option], *, held_out: bool = False) -> pd.DataFrame:
    """A row for each option that has a policy, on the tuning rows and, if asked, the held-out."""
    rows = {option.name: _row(option, held_out) for option in options if option.analysis}
    return text_table(rows, "Option").fillna("–")


def common_warnings(options: Sequence[Option]) -> list[Finding]:
    """Warnings that hold for today's cutoff already, and so are not about any one option."""
    findings = options[0].analysis.findings if options[0].analysis else ()
    return [finding for finding in findings if finding.level == "warning"]


def option_notes(options: Sequence[Option]) -> list[str]:
    """Why options are missing, useless or harmful. Each reason stands once."""
    common = {finding.message for finding in common_warnings(options)}
    names: dict[str, list[str]] = {}
    for option in options:
        reasons = price_of(option.analysis).warnings if option.analysis else [option.problem]
        for reason in reasons:
            if reason and reason not in (*common, *_far_from_today(option).values()):
                names.setdefault(reason, []).append(option.name)
    notes: dict[str, list[str]] = {}
    for reason, alike in names.items():
        notes.setdefault("; ".join(alike), []).append(reason)
    return [f"{who}: {' '.join(reasons)}" for who, reasons in notes.items()]


def _row(option: Option, held_out: bool) -> dict[str, str]:
    assert option.analysis is not None
    result, goal = option.analysis.chosen, option.settings.goal
    shown = result.tuning or result.held_out
    assert shown is not None
    ranking = ("cost" if goal.is_priced else "accuracy", "gap")
    row = {"Tolerance": _tolerance(option), **words.figures(shown, *ranking)}
    if held_out and result.tuning and result.held_out:
        judged = words.figures(result.held_out, *ranking)
        row |= {f"Held-out {name.lower()}": text for name, text in judged.items()}
    row |= words.figures(shown, "selection_rate", "lottery_share")
    for code in _far_from_today(option):
        row[MEASURES["selection_rate"].label] += f" (far {code.rpartition('-')[2]})"
    return row | {"Needs the group": "yes" if result.policy.uses_group else "no"}


def _far_from_today(option: Option) -> dict[str, str]:
    """The table says this in the option's own row, so it needs no note."""
    findings = option.analysis.findings if option.analysis else ()
    return {f.code: f.message for f in findings if f.code in FAR_FROM_TODAY}


def _tolerance(option: Option) -> str:
    goal = (option.analysis and option.analysis.chosen.policy.goal) or option.settings.goal
    solved = option.settings.is_solved and goal.way.constrained
    return words.points(goal.allowed_gap) if solved and goal.constrained_rates else "none"

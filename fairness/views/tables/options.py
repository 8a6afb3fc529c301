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
    """Why options are missing, useless or harmful. Options with the same reasons share a note."""
    common = common_warnings(options)
    options_with: dict[Finding, list[str]] = {}
    for option in options:
        for finding in _objections(option):
            # A selection rate far from today's is marked in the option's own row of the table.
            if finding not in common and finding.code not in FAR_FROM_TODAY:
                options_with.setdefault(finding, []).append(option.name)
    notes: dict[str, list[str]] = {}
    for finding, names in options_with.items():
        notes.setdefault("; ".join(names), []).append(finding.message)
    return [f"{names}: {' '.join(messages)}" for names, messages in notes.items()]


def _objections(option: Option) -> Sequence[Finding]:
    """The warnings about an option's policy, or the reason that it has no policy."""
    if option.analysis:
        return price_of(option.analysis).findings
    return [Finding("no-policy", option.problem, "warning")] if option.problem else []


def _row(option: Option, held_out: bool) -> dict[str, str]:
    assert option.analysis is not None
    result, wording = option.analysis.chosen, option.analysis.people.wording
    shown = result.tuning or result.held_out
    assert shown is not None
    ranking = ("cost" if option.settings.goal.is_priced else "accuracy", "gap")
    row = {"Tolerance": _tolerance(option)}
    row |= {MEASURES[m].heading(wording): words.figure(shown, m) for m in ranking}
    if held_out and result.tuning and result.held_out:
        for measure in ranking:
            heading = f"Held-out {MEASURES[measure].named(wording)}"
            row[heading] = words.figure(result.held_out, measure)
    selected = words.figure(shown, "selection_rate")
    for finding in option.analysis.findings:
        if finding.code in FAR_FROM_TODAY:
            selected += f" (far {finding.code.rpartition('-')[2]})"
    return row | {
        MEASURES["selection_rate"].heading(wording): selected,
        MEASURES["lottery_share"].heading(wording): words.figure(shown, "lottery_share"),
        "Needs the group": "yes" if result.policy.uses_group else "no",
    }


def _tolerance(option: Option) -> str:
    goal = (option.analysis and option.analysis.chosen.policy.goal) or option.settings.goal
    solved = option.settings.is_solved and goal.way.constrained
    return words.points(goal.allowed_gap) if solved and goal.constrained_rates else "none"

"""The tables of an audit of decisions."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

import pandas as pd

from fairness.analysis.measurement import GroupVerdict
from fairness.core.evidence.departures import Departures
from fairness.core.evidence.ratios import ImpactTable
from fairness.core.measures import share
from fairness.views.text import words
from fairness.views.text.ratios import ratio_cell, ratio_range


def impact_table(table: ImpactTable, minimum: float | None, *, by_median: bool) -> pd.DataFrame:
    """The columns of a published bias audit, and each ratio's interval."""
    ratios, intervals = table.ratios, table.intervals()
    count, rate = (
        ("Past the median", "Scoring rate") if by_median else ("Selected", "Selection rate")
    )

    def ratio_cells(name: str) -> dict[str, str]:
        if name not in ratios:
            return {"Impact ratio": table.excluded.get(name, words.UNDEFINED), "95% range": ""}
        ends = "" if intervals[name] == (1, 1) else ratio_range(intervals[name], minimum)
        return {"Impact ratio": ratio_cell(ratios[name], minimum), "95% range": ends}

    rows = [
        {
            "People": words.number(group.n),
            count: words.number(group.selected),
            rate: words.percent(group.rate),
            **ratio_cells(name),
        }
        for name, group in table.groups.items()
    ]
    return pd.DataFrame(rows, pd.Index(list(table.groups), name="Group"))


def impact_numbers(tables: Sequence[ImpactTable]) -> pd.DataFrame:
    rows = []
    for table in tables:
        ratios, intervals = table.ratios, table.intervals()
        for name, group in table.groups.items():
            low, high = intervals.get(name, (None, None))
            rows.append(
                {"by": words.listed(table.by), "group": name, "n": group.n}
                | {"selected": group.selected, "selection_rate": group.rate}
                | {"impact_ratio": ratios.get(name), "ratio_low": low, "ratio_high": high}
                | {"reference": table.reference, "unknown": table.unknown}
            )
    return pd.DataFrame(rows)


def departures_table(departures: Mapping[str, Departures]) -> pd.DataFrame:
    """Each direction is a share of those whom the rule decides the other way."""

    def cell(part: float, whole: float) -> str:
        return (
            f"{words.number(part)} of {words.number(whole)} ({words.percent(share(part, whole))})"
        )

    drawn = any(each.in_lottery for each in departures.values())
    rows = [
        {
            "People": words.number(each.n),
            "Selected against the rule": cell(each.selected_against_rule, each.rule_leaves),
            "Not selected against the rule": cell(each.left_against_rule, each.rule_selects),
            **({"In a lottery": words.number(each.in_lottery)} if drawn else {}),
            "Departures": words.percent(each.rate),
        }
        for each in departures.values()
    ]
    return pd.DataFrame(rows, pd.Index(list(departures), name="Group"))


def departures_numbers(departures: Mapping[str, Departures]) -> pd.DataFrame:
    return pd.DataFrame({"group": name, **asdict(each)} for name, each in departures.items())


def group_verdicts_table(verdicts: Sequence[GroupVerdict]) -> pd.DataFrame:
    """A row for each group, and a column for each measure that has a limit."""
    rows: dict[str, dict[str, str]] = {}
    for each in verdicts:
        measure = "Mistakes" if each.measure == "error_rates" else "Impact ratio"
        verdict = "beyond the limit" if each.verdict == "exceeds" else str(each.verdict)
        rows.setdefault(each.group, {})[f"{measure}, against {each.reference}"] = verdict
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="Group")).fillna("–")

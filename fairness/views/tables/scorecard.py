"""A scorecard as a table, with the people whom each line moves."""

import pandas as pd

from fairness.analysis.adjusting import Line, scorecard_lines
from fairness.analysis.analysis import Analysis
from fairness.core.scorecard.reasons import signed
from fairness.views.text import words


def scorecard_table(analysis: Analysis) -> pd.DataFrame:
    """One row per adjustment. Changed decisions are counted only if there is a baseline."""
    scored, fill = analysis.scored, analysis.people.wording.fill
    lines = scorecard_lines(analysis.chosen.policy, scored)

    def row(line: Line) -> dict[str, str]:
        moved = {
            fill("Newly {selected}"): words.number(line.newly_selected),
            fill("No longer {selected}"): words.number(line.no_longer_selected),
        }
        return {
            "Value": ", ".join(line.labels),
            "Adjustment": signed(line.points),
            fill("{People}"): words.number(sum(line.people.values())),
            "Commonest among": _commonest_group(line, analysis),
            **(moved if analysis.has_today else {}),
        }

    return pd.DataFrame(list(map(row, lines)), pd.Index([x.column for x in lines], name="Column"))


def _commonest_group(line: Line, analysis: Analysis) -> str:
    """The group with the largest share of its people in this line."""
    groups = analysis.scored.curves.constraining or analysis.scored.curves.groups
    shares = {name: line.people[name] / curve.people for name, curve in groups.items()}
    name = max(shares, key=shares.__getitem__)
    everyone = sum(line.people.values()) / analysis.scored.curves.people
    who = analysis.scored.dataset.wording.members(name)
    return f"{who}: {words.percent(shares[name], 0)}, against {words.percent(everyone, 0)} of all"

"""A scorecard in sentences, as a table and as a chart."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import groupby

import pandas as pd
import plotly.graph_objects as go

from fairness.audit.adjusting import Line, columns_reveal, group_name, scorecard_lines
from fairness.audit.analysis import Analysis
from fairness.audit.review import Review
from fairness.metrics.proxies import proxies_among
from fairness.policy.levels import span_of
from fairness.policy.policy import Policy
from fairness.policy.reasons import brief, signed
from fairness.render import words
from fairness.render.figures.chart import label, literal, new_figure, row_axis
from fairness.render.palette import ACCENT, NEUTRAL
from fairness.wording import capitalised

NOTHING_TO_ADJUST = (
    "There is nothing to adjust the score on here: that takes columns which describe a person."
)
PICK_COLUMNS = (
    "For an adjusted score, pick the columns that you may use. Those that say most about the "
    "outcome come first."
)
REVEALS = (
    "How well the column alone tells the groups apart, as an AUC: 0.5 is not at all, and 1 is "
    "perfectly. From 0.8 it stands in for the group."
)
_MOST_GROUPS_NAMED = 5
_EXAMPLE_TOTALS = (0, 5, 10, -5, -10)

_ROW_PIXELS, _FRAME_PIXELS = 20, 60
_LONGEST_LABEL = 36
# With room for fewer rows than this, Plotly draws the axis title over the ticks.
_FEWEST_ROWS = 4


def score_needed(policy: Policy, points: int) -> str:
    """The scores that are selected with this total of points, in the user's own units."""
    assert policy.scorecard is not None
    least = policy.scorecard.least_scores(policy.adjusted_cutoff)[points]
    sign, order = -1 if policy.lower_is_positive else 1, policy.score_order
    selected = [word for place, word in enumerate(order) if sign * place >= least]
    if least == math.inf or (order and not selected):
        return "none is enough"
    if least == -math.inf or (order and len(selected) == len(order)):
        return "any"
    return (
        span_of(selected).removeprefix("at ")
        if order
        else f"{brief(sign * least)} or {'less' if sign < 0 else 'more'}"
    )


def how_to_read(policy: Policy) -> str:
    """How to apply the scorecard, with the score that some totals of points need."""
    assert policy.scorecard is not None
    possible = policy.scorecard.least_scores(policy.adjusted_cutoff)
    totals = [total for total in _EXAMPLE_TOTALS if total in possible]
    each = "; ".join(f"with {signed(total)}, {score_needed(policy, total)}" for total in totals)
    return (
        "Add up a person’s points; a value that is not listed gets 0. The total sets the score "
        f"that they need (rounded here): {each}. Beside each line is the score needed by someone "
        "with no other points."
    )


def blindness_sentence(analysis: Analysis) -> str:
    """How the group still reaches a group-blind policy: by fitting, proxies and the model."""
    scorecard, scored = analysis.chosen.policy.scorecard, analysis.scored
    assert scorecard is not None
    aucs = columns_reveal(scorecard, scored)
    each = [f"{aucs[name]:.2f} ({name})" for name in sorted(aucs, key=lambda name: -aucs[name])]
    fitted, judged = map(group_name, (analysis.chosen.policy.grouping, scored.dataset.grouping))
    reveals = f"; these reveal {judged} with an AUC of {words.listed(each)}" if each else ""
    if each and fitted.casefold() != judged.casefold():
        reveals += (
            f". They may reveal {fitted} that it was fitted on far more: audit by that to see"
        )
    # The rows here can show a proxy that the policy has no record of, as for another group.
    proxies = dict.fromkeys([*analysis.chosen.policy.proxies, *proxies_among(aucs)])
    given_away = words.listed([repr(name) for name in proxies])
    decides = (
        f". Deciding counts as using a group too, since one is given away by {given_away}"
        if proxies
        else ", though not to decide"
    )
    return (
        f"{capitalised(fitted)} is used to fit the scorecard{decides}. A column can "
        f"stand in for a group{reveals}. {_model_sentence(analysis)}"
    )


def movers_sentence(review: Review) -> str:
    """How many decisions differ from the baseline's in each group, most changed group first."""
    shifts, wording = review.shifts, review.wording
    names = sorted(shifts, key=lambda n: -shifts[n].newly_selected - shifts[n].no_longer_selected)
    parts = [
        wording.fill(
            "Of {n} {members}, {gained} are newly {selected} and {lost} are no longer {selected}.",
            n=words.number(review.chosen.groups[name].n),
            members=wording.members(name),
            gained=words.number(shifts[name].newly_selected),
            lost=words.number(shifts[name].no_longer_selected),
        )
        for name in names[:_MOST_GROUPS_NAMED]
    ]
    return " ".join(parts)


def _model_sentence(analysis: Analysis) -> str:
    """Whether the scoring model has a group column among its features."""
    model, groups = analysis.scored.scores.model, analysis.dataset.roles.groups
    if model is None:
        return "Whether the model behind the scores reads the group cannot be told from them."
    fitted = analysis.chosen.policy.grouping
    groups = (*groups, *(column.name for column in (fitted.columns if fitted else ())))
    if read := [name for name in dict.fromkeys(groups) if name in model.features]:
        return f"The model behind the scores reads {words.listed(read)}, so the decision does too."
    judged = group_name(analysis.dataset.grouping)
    return f"The model behind the scores does not read {judged}."


def scorecard_table(analysis: Analysis) -> pd.DataFrame:
    """One row per adjustment. Changed decisions are counted only if there is a baseline."""
    scored, fill = analysis.scored, analysis.dataset.wording.fill
    lines = scorecard_lines(analysis.chosen.policy, scored)

    def row(line: Line) -> dict[str, str]:
        moved = {
            fill("Newly {selected}"): words.number(line.newly_selected),
            fill("No longer {selected}"): words.number(line.no_longer_selected),
        }
        return {
            "Value": ", ".join(line.labels),
            "Points": signed(line.points),
            "Score needed": score_needed(analysis.chosen.policy, line.points),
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
    who = analysis.dataset.wording.members(name)
    return f"{who}: {words.percent(shares[name], 0)}, against {words.percent(everyone, 0)} of all"


def scorecard_figure(policy: Policy, lines: Sequence[Line]) -> go.Figure:
    ticks: list[str] = []
    places: list[int] = []
    for column, own in groupby(lines, lambda line: line.column):
        ticks.append(f"<b>{label(column, _LONGEST_LABEL)}</b>")
        for line in own:
            places.append(len(ticks))
            ticks.append(label(", ".join(line.labels), _LONGEST_LABEL))
    amounts = [line.points for line in lines]
    limit = 2 * max(map(abs, amounts), default=1)
    figure = new_figure(height=_ROW_PIXELS * max(len(ticks), _FEWEST_ROWS) + _FRAME_PIXELS)
    figure.add_bar(
        orientation="h",
        x=amounts,
        y=places,
        marker_color=[ACCENT if amount > 0 else NEUTRAL for amount in amounts],
        text=[literal(f"{signed(x.points)} ({score_needed(policy, x.points)})") for x in lines],
        textposition="outside",
        constraintext="none",
        cliponaxis=False,
        hovertext=[literal(f"{line.column}: {', '.join(line.labels)}") for line in lines],
        hoverinfo="text",
    )
    figure.update_xaxes(
        title="Points (and the score needed with them)", range=[-limit, limit], zeroline=True
    )
    figure.update_xaxes(zerolinecolor=NEUTRAL).update_yaxes(row_axis(ticks))
    return figure.update_layout(bargap=0.3, showlegend=False, dragmode=False)

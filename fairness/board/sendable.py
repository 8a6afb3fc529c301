"""The board as one HTML file that needs nothing else and holds nobody's row."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from markupsafe import Markup
from plotly.offline import get_plotlyjs

from fairness.analysis.analysis import Analysis
from fairness.analysis.chances import follows_curves
from fairness.analysis.options import compare_options
from fairness.analysis.review import tuning_review
from fairness.board.board import Board, notices
from fairness.board.bundle import ENTRY, board_module
from fairness.board.coarse import POOLED, coarse_chart, coarse_rules, withheld
from fairness.core.evidence.intervals import SMALL_GROUP
from fairness.core.policy import Policy
from fairness.version import VERSION
from fairness.views.headlines import headlines
from fairness.views.html import templates
from fairness.views.text import words
from fairness.views.text.anonymous import without_row_numbers
from fairness.views.text.price import price_of
from fairness.views.text.sentences import LEGAL_CAUTION, goal_sentence

_BY_HAND = (
    "You set these cutoffs. The figures are exact for these people, but the policy has not been "
    "checked for harm to any group, or on new people."
)
_AT_CROSSING = (
    "As near to that crossing as the cutoffs in this file allow. The policy has not been checked "
    "for harm to any group, or on new people."
)


def board_html(analysis: Analysis, *, title: str = "") -> str:
    """The draggable chart as a whole page, which opens on the chosen policy."""
    dataset = analysis.people
    about = f"{analysis.settings.inputs.title}, by {words.listed(dataset.roles.groups)}"
    return (
        templates("fairness.board")
        .get_template("page.html")
        .render(
            title=title.strip() or about,
            origin=f"{about}. Made with Even Odds {VERSION} on {date.today().isoformat()}.",
            headlines=headlines(analysis),
            chosen=analysis.settings.policy_name,
            caution=LEGAL_CAUTION,
            plotly=Markup(get_plotlyjs()),
            board=board_section(analysis),
        )
    )


def board_section(analysis: Analysis) -> Markup:
    """The chart, its policies and what it holds, for a page that has loaded Plotly."""
    scored, offered = analysis.scored, _offered(analysis)
    is_solved = any(each.settings.is_solved for each in offered.values())
    section = (
        templates("fairness.board")
        .get_template("section.html")
        .render(
            contents=_contents(analysis, offered),
            script=Markup(board_module(ENTRY.with_name("sendable.js"))),
            people=words.number(scored.curves.people),
            is_tuning=scored.tuning is not None,
            held_out=scored.held_out and words.number(scored.held_out.people),
            goal=is_solved and goal_sentence(analysis.settings.goal, scored.dataset.wording),
            pooled=POOLED,
            small=SMALL_GROUP,
            withheld=words.listed([repr(name) for name in withheld(scored.curves)]),
        )
    )
    return Markup(section)


def _offered(analysis: Analysis) -> dict[str, Analysis]:
    """The options that Compare shows, and the chosen policy."""
    options = compare_options(analysis.settings, analysis.scored)
    has_small = withheld(analysis.scored.curves)
    offered = {}
    for option in options:
        if option.settings == analysis.settings:
            offered[option.name] = analysis
        elif option.analysis and analysis.has_today:
            # Totals at several known cutoffs would tell a small group's people apart.
            is_telling = has_small and not option.analysis.chosen.policy.uses_group
            if option.settings.is_today or not is_telling:
                offered[option.name] = option.analysis
    if analysis not in offered.values():
        name = analysis.settings.policy_name
        offered[f"{name} (chosen)" if name in offered else name] = analysis
    return offered


def _contents(analysis: Analysis, offered: dict[str, Analysis]) -> dict[str, Any]:
    """``Contents`` in web/sendable.js. Each scorecard has curves, and so a chart, of its own."""
    policies = [each.chosen.policy for each in offered.values()]
    scorecards = list(dict.fromkeys(policy.scorecard for policy in policies))
    return {
        "charts": [
            _chart(analysis, [policy for policy in policies if policy.scorecard == scorecard])
            for scorecard in scorecards
        ],
        "policies": [
            {
                "name": name,
                "chart": scorecards.index(each.chosen.policy.scorecard),
                "isChosen": each is analysis,
                "position": _position(each),
            }
            for name, each in offered.items()
        ],
        "byHand": _BY_HAND,
        "atCrossing": _AT_CROSSING,
    }


def _chart(analysis: Analysis, policies: Sequence[Policy]) -> dict[str, Any]:
    board = Board.of(analysis.scored, analysis.settings.goal, policies[0])
    chart = coarse_chart(board, [p.on_its_score for p in policies if _is_on_curves(p, analysis)])
    if not analysis.has_today:
        chart["chart"]["today"] |= dict.fromkeys(("accuracy", "cost", "gap", "selection_rate"))
    return chart | {"show": sorted(board.elements - {"bands"})}


def _position(analysis: Analysis) -> dict[str, Any]:
    policy, dataset = analysis.chosen.policy, analysis.scored.dataset
    board, price = Board.of(analysis.scored, analysis.settings.goal, policy), price_of(analysis)
    findings = notices(analysis.findings, price)
    is_on_curves = _is_on_curves(policy, analysis)
    return {
        "move": "all" if policy.scorecard else "each",
        "together": not policy.uses_group,
        "rules": coarse_rules(board, policy.on_its_score)
        if is_on_curves
        else _totals(board, analysis),
        "price": price.to_dict(),
        "notices": [
            {"message": f.message, "level": f.level} for f in without_row_numbers(findings, dataset)
        ],
    }


def _is_on_curves(policy: Policy, analysis: Analysis) -> bool:
    return follows_curves(policy.on_its_score, analysis.scored.dataset)


def _totals(board: Board, analysis: Analysis) -> list[dict[str, Any]]:
    """For a saved policy that decides by other groups than those on the chart."""
    groups = tuning_review(analysis).chosen.groups
    unknown = {"steps": None, "inLottery": None, "sentence": "by the policy’s own groups"}
    return [
        {"tp": groups[name].total("tp"), "fp": groups[name].total("fp"), **unknown}
        for name in board.curves.groups
    ]

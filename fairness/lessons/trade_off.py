"""Equal error rates against equal precision, on COMPAS."""

from dataclasses import asdict, replace

from fairness.analysis.settings import Inputs
from fairness.board.board import Board
from fairness.core.evidence.evaluation import evaluate_curves
from fairness.core.goal import Goal
from fairness.core.measures import MEASURES
from fairness.lessons.challenge import ACCURACY, GAP, Challenge, LiveFigure, at_least, at_most
from fairness.lessons.lesson import Lesson, Panel, ScoredDataFor
from fairness.scoring.training import Training
from fairness.views.text.words import percent

_BLACK, _WHITE = "African-American", "Caucasian"
_OTHERS = ("Asian", "Hispanic", "Native American", "Other")
_ALMOST_FAIR = Goal("cutoffs", tolerance=0.02)
_COMPARED = (
    LiveFigure("fnr", MEASURES["missed"].label),
    LiveFigure("fpr", MEASURES["fpr"].label),
    LiveFigure("precision", MEASURES["precision"].label),
)


def trade_off(scored_for: ScoredDataFor) -> Lesson:
    compas = Inputs.bundled("compas")
    roles = replace(compas.roles, left_out=_OTHERS, reported_only=())
    scored = scored_for(replace(compas, roles=roles, training=Training(test_size=0)))
    answer = scored.solve(_ALMOST_FAIR).policy
    today, fair = (evaluate_curves(p, scored.curves, Goal()) for p in (scored.baseline, answer))
    black, white = today.groups[_BLACK], today.groups[_WHITE]
    between = answer.staircase(_WHITE).steps[0].cutoff
    board = Board.of(scored, Goal())
    return Lesson(
        "COMPAS: Florida, 2013 and 2014",
        (
            f"This score flags defendants as risky from {scored.dataset.baseline:g} up. Of those "
            f"flagged, {percent(black.precision, 0)} of African-American and "
            f"{percent(white.precision, 0)} of Caucasian defendants were rearrested: about the "
            f"same **precision**. Yet of those not rearrested, {percent(black.fpr, 0)} and "
            f"{percent(white.fpr, 0)} were flagged.",
            f"Their **base rates** differ: {percent(black.positives / black.n, 0)} and "
            f"{percent(white.positives / white.n, 0)} were rearrested, which reflects policing "
            "as well as conduct.",
        ),
        Challenge(
            "Drag the groups together until their mistakes match. Watch the precision.",
            (at_most(GAP, _ALMOST_FAIR.allowed_gap), at_least(ACCURACY, fair.accuracy - 0.01)),
            answer,
        ),
        "When base rates differ, equal error rates force unequal precision, unless nobody is "
        "wrongly flagged. And fair on average promises nothing to one person: at the best "
        f"match, a score of {between:g} flags you in one group but not in the other.",
        board,
        start=scored.baseline,
        move="each",
        show=("roc",),
        panels=(_by_group(board),),
    )


def _by_group(board: Board) -> Panel:
    """A chart for each rate that is compared, with a bar for each group."""
    charts = [
        {
            "title": measure.label,
            "spread": True,
            "bars": [
                {
                    "label": name,
                    "colour": style.colour,
                    "measure": asdict(replace(measure, group=i)),
                }
                for i, (name, style) in enumerate(board.styles.items())
            ],
        }
        for measure in _COMPARED
    ]
    return Panel("bars", charts)

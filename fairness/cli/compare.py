"""``evenodds compare``: which of several models' scores is fairer?"""

import argparse
from dataclasses import replace
from typing import Any

from fairness.audit.compared_scores import compare_columns
from fairness.audit.formats.options import OPTIONS, named_source, read_inputs
from fairness.audit.formats.result_json import compared_scores_to_dict
from fairness.audit.settings import Settings, default_goal
from fairness.cli.analysing import add_json_flag, as_json
from fairness.cli.flags import (
    DATES,
    DECISIONS,
    add_data_flags,
    add_setting_flags,
    flag_texts,
    given,
)
from fairness.errors import InputError
from fairness.io.load import read_for
from fairness.policy.goal import Goal
from fairness.render.compared_scores import compared_scores_document
from fairness.render.terminal import terminal_text
from fairness.setting import declared


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "compare",
        help="say which of several scores is fairer",
        usage="%(prog)s DATA --outcome COL --group COL --score COL --score COL [options]",
        description="Cut each score to select the same share of people, and compare their gaps. "
        "The share is the one that today's cutoff selects on the first score, unless given.",
        conflict_handler="resolve",
    )
    hidden = (*DECISIONS, *DATES)
    (section,) = add_data_flags(parser, "comparison", training=False, hidden=hidden)
    section.add_argument(
        "--score", action="append", metavar="COL", help="a model's scores; give two or more"
    )
    asked = (s for s in declared(Goal, Settings) if not s.solving or s.name == "selection_rate")
    add_setting_flags(section, (s for s in asked if s.name not in ("min_cell", "control")))
    add_json_flag(section)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    inputs = read_inputs(named_source(args.data), flag_texts(args, OPTIONS), None)
    source, reading, roles = inputs.source, inputs.reading, inputs.roles
    if roles.date is not None:
        raise InputError(
            "Scores are compared on all rows together. Leave --date out, or follow each score "
            "over time with `evenodds audit`."
        )
    if roles.recorded is not None or roles.selected_value is not None:
        raise InputError(
            "Scores are compared with each other, not with recorded decisions. Leave --decision "
            "and --selected-value out, or judge the decisions with `evenodds audit`."
        )
    goal, names = replace(default_goal(source), **given(args, Goal)), args.score or []
    settings = Settings(inputs, goal, **given(args, Settings))
    compared_scores = compare_columns(read_for(source, reading, roles, also=names), settings, names)
    print(
        as_json(compared_scores_to_dict(compared_scores))
        if args.json
        else terminal_text(compared_scores_document(compared_scores))
    )
    return 0

"""``evenodds fit``: choose a policy on the tuning rows, and judge it on the held-out rows."""

import argparse
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from fairness.audit.audit import audit_policy
from fairness.audit.pipeline import analyse_source
from fairness.cli import analysing
from fairness.deploy.files import write_together
from fairness.deploy.model_file import model_bytes
from fairness.errors import InputError
from fairness.runtime import importing


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "fit",
        help="choose a policy and evaluate it",
        usage="%(prog)s DATA --outcome COL --group COL [--score COL] [options]",
        description="Choose a policy on the tuning rows, and judge whether it holds on new people.",
    )
    output = analysing.add_flags(parser, solving=True)
    output.add_argument("--save-policy", type=Path, metavar="FILE", help="write the policy (JSON)")
    output.add_argument("--save-model", type=Path, metavar="FILE", help="write the trained model")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    analysing.check_outputs(args, args.save_policy, args.save_model)
    # The policy file's models load while the data's digest is computed.
    with importing("fairness.policy.schema") if args.json or args.save_policy else nullcontext():
        settings = analysing.read_settings(args)
    if args.save_model and settings.inputs.roles.score is not None:
        raise InputError("The scores come from a column, so there is no model for --save-model.")
    with analysing.progress_bar() as progress:
        asked = analysing.asks_for_model(args)
        analysis = analyse_source(settings, model_asked=asked, progress=progress)
    files: dict[Path, str | bytes] = {}
    if args.save_policy:
        files[args.save_policy] = analysis.chosen.policy.to_json()
    if args.save_model and analysis.scored.scores.model:
        files[args.save_model] = model_bytes(analysis.scored.scores.model)
    write_together(files)
    analysing.show(audit_policy(analysis), args)
    return 0
